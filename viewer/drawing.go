package viewer

import (
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
	"github.com/primus-election/primus/viewer/internal/layout"
)

// maxListedPorts is the most ports of a network whose idle links are drawn too.
const maxListedPorts = 50_000

// drawing is a network as the page needs it. A route is one direction of a link: route r
// leaves node Ends[r] by port Ports[r], and route r^1 is the way back.
type drawing struct {
	X       []float32     `json:"x"`
	Y       []float32     `json:"y"`
	Spacing float64       `json:"spacing"`
	Arcs    bool          `json:"arcs"`
	Wraps   bool          `json:"wraps"`
	Ring    bool          `json:"ring"`
	IDs     []protocol.ID `json:"ids"`
	Labels  []string      `json:"labels,omitempty"`
	Ends    column        `json:"ends"`
	Ports   column        `json:"ports"`

	network *topology.Network
	routes  map[[2]int]int // by node and port
}

func newDrawing(setup *election.Setup) *drawing {
	network := setup.Network
	l := layout.Of(network)
	d := &drawing{
		Spacing: l.Spacing, Arcs: l.Arcs, Wraps: l.Wraps, Ring: network.Kind == topology.Ring,
		network: network, routes: map[[2]int]int{},
	}
	for node, p := range l.Points {
		d.X, d.Y, d.IDs = append(d.X, float32(real(p))), append(d.Y, float32(imag(p))), append(d.IDs, setup.ID(node))
		if network.Names != nil || network.Labels != nil {
			d.Labels = append(d.Labels, network.NodeLabel(node))
		}
		if d.Ring {
			d.route(node, d.clockwise(node))
		}
	}
	if network.Ports() <= maxListedPorts {
		for node := range network.Nodes() {
			for port := range network.Degree(node) {
				d.route(node, protocol.Port(port))
			}
		}
	}
	return d
}

// clockwise returns the port to the next node of a ring. In a ring of two, where both ports
// lead there, it is one whose link has no route yet.
func (d *drawing) clockwise(node int) protocol.Port {
	_, taken := d.routes[[2]int{node, 0}]
	if peer, _ := d.network.Peer(node, 0); taken || peer != (node+1)%d.network.Nodes() {
		return 1
	}
	return 0
}

// route returns the route that leaves by a port, or -1 if the node has no such port.
func (d *drawing) route(node int, port protocol.Port) int {
	here := [2]int{node, int(port)}
	if route, known := d.routes[here]; known {
		return route
	}
	peer, peerPort := d.network.Peer(node, int(port))
	if peer < 0 {
		return -1
	}
	for _, end := range [][2]int{here, {peer, peerPort}} {
		d.routes[end] = len(d.Ends)
		d.Ends.add(end[0])
		d.Ports.add(end[1])
	}
	return d.routes[here]
}
