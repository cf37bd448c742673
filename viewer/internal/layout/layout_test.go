package layout

import (
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/primus-election/primus/internal/testenv"
	"github.com/primus-election/primus/topology"
)

func load(t *testing.T, text string) *topology.Network {
	t.Helper()
	network, err := topology.Load(text, topology.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return network
}

// checkRoom fails unless each node has a fair share of the picture to itself.
func checkRoom(t *testing.T, network *topology.Network) Layout {
	t.Helper()
	l := Of(network)
	width, height := size(l.Points)
	if n := network.Nodes(); len(l.Points) != n || !(l.Spacing >= max(width, height)/(8*math.Sqrt(float64(n))) && l.Spacing > 0) {
		t.Errorf("%s: %d points, %.3g apart in a picture of %.3g by %.3g", network.Name, len(l.Points), l.Spacing, width, height)
	}
	return l
}

func TestEveryNodeHasRoom(t *testing.T) {
	for _, text := range []string{
		"ring:1", "ring:2", "ring:40", "ring:41", "ring:1001", "line:1", "line:2", "line:300", "star:4", "star:500", "tree:15", "tree:400",
		"complete:1", "complete:30", "chordal:20", "hypercube:0", "hypercube:4", "hypercube:9", "torus:3x30",
		"random:1,0", "random:2,1", "random:3,3", "random:40,700", "random:600,900",
	} {
		network := load(t, text)
		if l := checkRoom(t, network); !slices.Equal(l.Points, Of(network).Points) {
			t.Errorf("%s: two layouts differ", text)
		}
	}
}

func TestNeighboursAreNear(t *testing.T) {
	for text, most := range map[string]float64{"ring:41": 1.3, "ring:1001": 1.3, "line:300": 1, "tree:100": 5} {
		network := load(t, text)
		l := Of(network)
		for link := range network.EachLink {
			if length := cmplx.Abs(l.Points[link[0]]-l.Points[link[1]]) / l.Spacing; length > most {
				t.Errorf("%s: the link %v is %.1f spacings long", text, link, length)
			}
		}
	}
}

func placed(t *testing.T, positions ...topology.Point) *topology.Network {
	t.Helper()
	network := *load(t, "line:5")
	network.Positions = positions
	return &network
}

func TestCoordinatesAreKept(t *testing.T) {
	nowhere := topology.Point{X: math.NaN(), Y: math.NaN()}
	p := checkRoom(t, placed(t, topology.Point{}, topology.Point{X: 10}, nowhere, topology.Point{X: 10, Y: 10}, topology.Point{Y: 10})).Points
	side := p[1] - p[0]
	for node, want := range map[int]complex128{2: 1 - 0.5i, 3: 1 - 1i, 4: -1i} { // North is up.
		if got := (p[node] - p[0]) / complex(real(side), 0); cmplx.Abs(got-want) > 0.05 {
			t.Errorf("node %d is at %.2f, want %.2f", node, got, want)
		}
	}
}

func TestUselessCoordinates(t *testing.T) {
	for _, odd := range []topology.Point{{}, {X: 1}, {X: 1e-300}, {X: 1e300, Y: -1e300}, {X: math.Inf(1)}, {X: math.NaN()}} {
		checkRoom(t, placed(t, odd, topology.Point{}, topology.Point{}, topology.Point{}, odd))
	}
}

func TestRealNetworks(t *testing.T) {
	dir := testenv.Topologies(t)
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if network, err := topology.Load(filepath.Join(dir, file.Name()), topology.Options{}); err == nil && network.Nodes() < 2000 {
			checkRoom(t, network.LargestComponent())
		}
	}
}
