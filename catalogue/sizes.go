package catalogue

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/primus-election/primus/topology"
)

// atSizes returns a generator at each of some numbers of nodes. Without sizes it returns the
// network as it is, but a generator's bare name gets the usual ones.
func atSizes(text string, sizes []int) ([]string, error) {
	name, given, sized := strings.Cut(keyword(text, ""), ":")
	isGenerator := slices.ContainsFunc(strings.Split(topology.Generators, ", "), func(form string) bool { return strings.HasPrefix(form, name+":") })
	switch {
	case len(sizes) == 0 && (sized || !isGenerator):
		return []string{text}, nil
	case !isGenerator:
		return nil, fmt.Errorf("sizes need a generator such as ring, and %q is none", text)
	case len(sizes) == 0:
		sizes = []int{16, 64, 256, 1024}
	}
	var texts []string
	for _, n := range slices.Compact(slices.Sorted(slices.Values(sizes))) {
		size, err := generatorSize(name, given, n)
		if err != nil {
			return nil, err
		}
		texts = append(texts, name+":"+size)
	}
	return texts, nil
}

// generatorSize returns what follows the colon for a network of n nodes.
func generatorSize(name, given string, n int) (string, error) {
	if n < 1 || n > topology.MaxNodes {
		return "", fmt.Errorf("the size %d is outside 1 to %d", n, topology.MaxNodes)
	}
	switch name {
	case "hypercube":
		if n&(n-1) != 0 {
			return "", fmt.Errorf("sizes count nodes, and no hypercube has %d; give powers of two", n)
		}
		return fmt.Sprint(bits.Len(uint(n - 1))), nil
	case "torus":
		for rows := int(math.Sqrt(float64(n))); rows >= 3; rows-- {
			if n%rows == 0 {
				return fmt.Sprintf("%dx%d", rows, n/rows), nil
			}
		}
		return "", fmt.Errorf("sizes count nodes, and no torus has %d; give squares from 9 up", n)
	case "random":
		nodes, links := 1.0, 2.0
		if _, err := fmt.Sscanf(given, "%f,%f", &nodes, &links); given != "" && (err != nil || nodes < 1) {
			return "", fmt.Errorf("random:%s gives no density; write random, or as in random:20,40", given)
		}
		size := float64(n)
		return fmt.Sprintf("%d,%.0f", n, min(max(size*links/nodes, size-1), size*(size-1)/2)), nil
	}
	return fmt.Sprint(n), nil
}
