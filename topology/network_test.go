package topology_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/primus-election/primus/topology"
)

func generate(t *testing.T, text string) *topology.Network {
	t.Helper()
	n, err := topology.Generate(text, 1)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// neighbours lists where a node's ports lead.
func neighbours(n *topology.Network, node int) (peers []int) {
	for port := range n.Degree(node) {
		peer, _ := n.Peer(node, port)
		peers = append(peers, peer)
	}
	return peers
}

// checkWiring walks every port, and compares what it finds with the network's own counts.
func checkWiring(t *testing.T, n *topology.Network) {
	t.Helper()
	var ports int64
	pairs, maxDegree := map[[2]int]bool{}, 0
	for node := range n.Nodes() {
		maxDegree = max(maxDegree, n.Degree(node))
		for port := -1; port <= n.Degree(node); port++ {
			peer, back := n.Peer(node, port)
			if exists := port >= 0 && port < n.Degree(node); exists != (peer >= 0) {
				t.Fatalf("%s: port %d of node %d leads to %d", n.Name, port, node, peer)
			} else if !exists {
				continue
			}
			if home, homePort := n.Peer(peer, back); home != node || homePort != port {
				t.Fatalf("%s: the way back to port %d of node %d leads to port %d of node %d", n.Name, port, node, homePort, home)
			}
			if ports++; node < peer {
				pairs[[2]int{node, peer}] = true
			}
		}
	}
	got := fmt.Sprint(ports, len(pairs), len(pairs), maxDegree)
	if want := fmt.Sprint(n.Ports(), n.Links(), len(slices.Collect(n.EachLink)), n.MaxDegree()); got != want {
		t.Fatalf("%s has the ports, links, links and largest degree %s, but claims %s", n.Name, got, want)
	}
}

func TestGeneratorsAreWiredBothWays(t *testing.T) {
	var texts []string
	for size := 1; size <= 34; size++ {
		for _, form := range []string{"ring:%d", "line:%d", "star:%d", "tree:%d", "complete:%d", "chordal:%d"} {
			texts = append(texts, fmt.Sprintf(form, size))
		}
		texts = append(texts, fmt.Sprintf("hypercube:%d", size%8), fmt.Sprintf("torus:%dx%d", 3+size%5, 3+size/5),
			fmt.Sprintf("random:%d,%d", size, size-1), fmt.Sprintf("random:%d,%d", size, size*(size-1)/2))
	}
	for _, text := range texts {
		n := generate(t, text)
		shuffled := n.Unoriented(7)
		checkWiring(t, n)
		checkWiring(t, shuffled)
		for node := range n.Nodes() {
			if !slices.Equal(slices.Sorted(slices.Values(neighbours(n, node))), slices.Sorted(slices.Values(neighbours(shuffled, node)))) {
				t.Fatalf("%s: shuffling changes the neighbours of node %d", text, node)
			}
		}
		copied, err := topology.FromLinks(text, n.Nodes(), slices.Collect(n.EachLink))
		if err != nil || copied.CheckConnected() != nil {
			t.Fatalf("%s is not connected: %v", text, err)
		}
	}
}

func TestPortsLeadWhereTheyAreSaidTo(t *testing.T) {
	for text, want := range map[string][]int{
		"ring:8": {6, 4}, "complete:7": {6, 0, 1, 2, 3, 4}, "chordal:10": {6, 7, 9, 1, 3, 4},
		"hypercube:3": {4, 7, 1}, "torus:3x4": {1, 6, 9, 4}, "line:9": {4, 6}, "star:9": {0}, " Torus: 3 × 4": {1, 6, 9, 4},
	} {
		if got := neighbours(generate(t, text), 5); !slices.Equal(got, want) {
			t.Errorf("the ports of node 5 in %s lead to %v, want %v", text, got, want)
		}
	}
}

func TestBadGeneratorsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"ring:0": "from 1 to 134217728", "ring:99999999999": "from 1 to 134217728", "ring:99999999999999999999": "from 1 to 134217728",
		"ring:x": "as in ring:8", "ring": "as in ring:8", "torus:5": "as in torus:4x6", "torus:2x9": "at least 3",
		"torus:9999999999x9999999999": "from 1 to", "hypercube:28": "hypercube:27", "hypercube:-1": "hypercube:27",
		"random:5,3": "from 4 to 10 links", "random:5,11": "from 4 to 10 links", "grid:3": "neither a file nor one of ring:N",
	} {
		if _, err := topology.Load(text, topology.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v, want %q", text, err, want)
		}
	}
}

func TestAFileMayBeNamedLikeAGenerator(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile(filepath.Join(".", "ring"), []byte("a b\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if n, err := topology.Load("ring", topology.Options{}); err != nil || shape(n) != "a~b" {
		t.Errorf("the error is %v", err)
	}
}

// checkUniform fails if counts are further from equal than chance allows: five standard
// deviations of the chi-squared statistic.
func checkUniform[K comparable](t *testing.T, what string, counts map[K]int, outcomes int) {
	t.Helper()
	total, squares := 0.0, 0.0
	for _, count := range counts {
		total, squares = total+float64(count), squares+float64(count)*float64(count)
	}
	chi, freedom := squares*float64(outcomes)/total-total, float64(outcomes-1)
	if chi > freedom+5*math.Sqrt(2*freedom)+5 {
		t.Errorf("%s: %d of %d outcomes occur, with chi-squared %.0f", what, len(counts), outcomes, chi)
	}
}

func TestUnorientedGivesEveryOrderOfFewPortsAlike(t *testing.T) {
	for degree, orders := 2, 2; degree <= 6; degree, orders = degree+1, orders*(degree+1) {
		n, counts := generate(t, fmt.Sprintf("complete:%d", degree+1)), map[string]int{}
		for seed := range uint64(20_000) {
			counts[fmt.Sprint(neighbours(n.Unoriented(seed), 0))]++
		}
		checkUniform(t, fmt.Sprint("degree ", degree), counts, orders)
	}
}

// Where one port leads must say nothing of where the next one does, nor of the next node's.
func TestUnorientedMixesManyPorts(t *testing.T) {
	for _, degree := range []int{7, 8, 10, 16, 17, 20, 33, 65, 100, 129} {
		n := generate(t, fmt.Sprintf("complete:%d", degree+1))
		ofPorts, ofNodes := map[[2]int]int{}, map[[2]int]int{}
		for seed := range uint64(60_000) {
			shuffled := n.Unoriented(seed)
			first, _ := shuffled.Peer(0, 0)
			second, _ := shuffled.Peer(0, 1)
			other, _ := shuffled.Peer(1, 0)
			ofPorts[[2]int{first, second}]++
			ofNodes[[2]int{first, other}]++
		}
		checkUniform(t, fmt.Sprint("two ports of ", degree), ofPorts, degree*(degree-1))
		checkUniform(t, fmt.Sprint("two nodes of degree ", degree), ofNodes, degree*degree)
	}
}

func TestUnorientedPermutesAHundredThousandPorts(t *testing.T) {
	peers := neighbours(generate(t, "complete:100001").Unoriented(3), 0)
	if slices.Sort(peers); peers[0] != 1 || len(slices.Compact(peers)) != 100_000 {
		t.Error("the ports do not lead to every other node")
	}
}

// scrambled returns a network as a file would give it: general, and in any order.
func scrambled(t *testing.T, n *topology.Network) *topology.Network {
	order := rand.New(rand.NewPCG(1, 2)).Perm(n.Nodes())
	var links []topology.Link
	for link := range n.EachLink {
		links = append(links, topology.Link{int32(order[link[0]]), int32(order[link[1]])})
	}
	s, err := topology.FromLinks(n.Name, n.Nodes(), links)
	if err != nil {
		t.Fatal(err)
	}
	for node := range order {
		s.Names, s.Labels = append(s.Names, fmt.Sprint("n", node)), append(s.Labels, fmt.Sprint("label ", node))
		s.Positions = append(s.Positions, topology.Point{X: float64(node)})
	}
	return s
}

func TestRecognisedKeepsTheNetwork(t *testing.T) {
	for text, want := range map[string]topology.Kind{
		"line:1": topology.Tree, "line:2": topology.Tree, "tree:30": topology.Tree, "complete:3": topology.Ring, "ring:30": topology.Ring,
		"hypercube:2": topology.Ring, "complete:9": topology.Complete, "random:9,9": topology.General, "torus:3x3": topology.General,
	} {
		before := scrambled(t, generate(t, text))
		after := before.Recognised()
		checkWiring(t, after)
		if oriented := want == topology.Ring || want == topology.Complete; after.Kind != want || after.Oriented != oriented {
			t.Errorf("%s is taken for a %s, oriented %v", text, after.Kind, after.Oriented)
		}
		if shape(after) != shape(before) || details(after) != details(before) {
			t.Errorf("%s changes from %s to %s", text, shape(before), shape(after))
		}
	}
}

func TestComponents(t *testing.T) {
	// The counts are those of a ring, and of a tree.
	for text, want := range map[string]string{
		"a b\nb c\nc a\nw x\nx y\ny z\nz w\n": `parts is not connected, but has 2 parts: 4 nodes ("w", "x", "y", and 1 more); 3 nodes ("a", "b", "c") | ring w~x w~z x~y y~z`,
		"q q\na b\nb c\nc a\n":                `parts is not connected, but has 2 parts: 3 nodes ("a", "b", "c"); 1 node ("q") | ring a~b a~c b~c`,
	} {
		n, err := topology.Read("parts", []byte(text), topology.Options{})
		if err != nil {
			t.Fatal(err)
		}
		err, largest := n.CheckConnected(), n.LargestComponent()
		if got := fmt.Sprint(err, " | ", largest.Kind, " ", shape(largest)); got != want || !errors.Is(err, topology.ErrDisconnected) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
