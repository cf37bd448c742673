package topology

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/primus-election/primus/topology/internal/graphfile"
)

// MaxFileBytes is the size of the largest file that is read, after unpacking.
const MaxFileBytes = 1 << 30

// Options changes how a network is made. The zero value suits most.
type Options struct {
	// Seed is for the generators tree and random.
	Seed uint64
	// Columns gives the two columns of a table that hold a link's ends, by name or by
	// number from 1, as in "from,to" or "1,3". Empty leaves it to the table's header.
	Columns string
	// MaxBytes, if set, replaces [MaxFileBytes].
	MaxBytes int64
}

// Load returns the network that text describes: a generator such as "ring:8", or else the
// path of a file for [Read].
func Load(text string, options Options) (*Network, error) {
	n, generatorErr := Generate(text, options.Seed)
	if generatorErr == nil {
		return n, nil
	}
	file, err := os.Open(text)
	switch {
	case err == nil:
		defer file.Close()
	case !errors.Is(generatorErr, errNoGenerator):
		return nil, generatorErr
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%q is neither a file nor one of %s", text, Generators)
	default:
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return read(graphfile.File{Reader: file, Name: text, Size: info.Size()}, options)
}

// Read returns the network in a file's contents: GraphML, GML, DOT, NetworkX JSON, CSV or
// an edge list, plain or packed with gzip. It opens nothing; the name is for errors, and
// its extension counts only where the contents leave the format open.
//
// Directions, loops and repeated links are dropped. A ring, tree or complete graph is
// recognised as by [Network.Recognised]. The network may be disconnected.
func Read(name string, data []byte, options Options) (*Network, error) {
	return read(graphfile.File{Reader: bytes.NewReader(data), Name: name, Size: int64(len(data))}, options)
}

func read(file graphfile.File, options Options) (*Network, error) {
	g, err := graphfile.Read(file, strings.TrimSpace(options.Columns), cmp.Or(options.MaxBytes, MaxFileBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	n, err := FromLinks(filepath.Base(file.Name), len(g.Names), g.Links)
	if err != nil {
		return nil, err
	}
	n.Names, n.Labels, n.Positions = g.Names, g.Labels, g.Positions
	return n.Recognised(), nil
}
