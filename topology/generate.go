package topology

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// errNoGenerator is returned by [Generate] for text that names no generator, and so may
// name a file.
var errNoGenerator = errors.New("no such generator")

// Generators lists the forms that [Generate] takes.
const Generators = "ring:N, line:N, star:N, tree:N, complete:N, hypercube:DIMENSIONS, torus:ROWSxCOLUMNS, chordal:N, random:NODES,LINKS"

// Generate builds the network that text such as "ring:8" describes. The seed matters only
// to tree and random.
func Generate(text string, seed uint64) (*Network, error) {
	name, sizes, _ := strings.Cut(strings.ToLower(text), ":")
	one := func(build func(int) (*Network, error)) (*Network, error) {
		size, err := parseSize(text, sizes, name+":8")
		if err != nil {
			return nil, err
		}
		return build(size)
	}
	two := func(example string, build func(int, int) (*Network, error)) (*Network, error) {
		first, second, _ := strings.Cut(strings.NewReplacer("x", ",", "×", ",", "*", ",").Replace(sizes), ",")
		a, err := parseSize(text, first, example)
		if err != nil {
			return nil, err
		}
		b, err := parseSize(text, second, example)
		if err != nil {
			return nil, err
		}
		return build(a, b)
	}
	switch name = strings.TrimSpace(name); name {
	case "ring":
		return one(NewRing)
	case "line":
		return one(NewLine)
	case "star":
		return one(NewStar)
	case "tree":
		return one(func(nodes int) (*Network, error) { return NewTree(nodes, seed) })
	case "complete":
		return one(NewComplete)
	case "hypercube":
		return one(NewHypercube)
	case "chordal":
		return one(NewChordal)
	case "torus":
		return two("torus:4x6", NewTorus)
	case "random":
		return two("random:20,40", func(nodes, links int) (*Network, error) { return NewRandom(nodes, links, seed) })
	}
	return nil, fmt.Errorf("%w: %q is none of %s", errNoGenerator, text, Generators)
}

func parseSize(text, size, example string) (int, error) {
	n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(size), "_", ""))
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, checkSize(text, MaxNodes+1)
	case err != nil:
		return 0, fmt.Errorf("%q needs its size in whole numbers, as in %s", text, example)
	}
	return n, nil
}
