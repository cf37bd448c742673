package graph

import "github.com/primus-election/primus/protocol"

// MultiFlooding is one node of the election in which every ID floods the whole network. Each
// flood is echoed back to its source and counts the nodes on the way, so every node learns n,
// and thereby when it has seen all IDs, and all inputs with them.
//
// Assumes: a connected network with distinct IDs. Links may reorder.
// Winner: the best ID.
// Bound: exactly 2mn messages on m links, and no announcements.
type MultiFlooding struct {
	self, best protocol.ID
	degree     int32
	// size is n, once the own flood has come back.
	size, finished int32
	floods         floodTable
}

// Flood is a message of [MultiFlooding]: a wave with its source's input, or an echo with the
// number of nodes that it speaks for.
type Flood struct {
	ID    protocol.ID
	Input string
	Nodes int32
	Kind  WaveKind
}

// Start sets off this node's flood.
func (f *MultiFlooding) Start(self protocol.Self, out *protocol.Out[Flood]) {
	f.self, f.best, f.degree = self.ID, self.ID, int32(self.Degree)
	f.proceed(f.join(protocol.NoPort, Flood{Kind: WaveOut, ID: self.ID, Input: self.Input}, out), out)
}

// Receive handles a message from a neighbour.
func (f *MultiFlooding) Receive(from protocol.Port, m Flood, out *protocol.Out[Flood]) {
	flood := f.floods.find(m.ID)
	if flood == nil {
		flood = f.join(from, m, out)
	}
	flood.silent, flood.nodes = flood.silent-1, flood.nodes+m.Nodes
	f.proceed(flood, out)
}

func (f *MultiFlooding) join(parent protocol.Port, wave Flood, out *protocol.Out[Flood]) *flooding {
	f.best = min(f.best, wave.ID)
	spreadWave(wave, f.degree, parent, out)
	return f.floods.add(flooding{id: wave.ID, input: wave.Input, parent: parent, silent: f.degree, nodes: 1})
}

func (f *MultiFlooding) proceed(flood *flooding, out *protocol.Out[Flood]) {
	if flood.silent != 0 {
		return
	}
	if flood.id == f.self {
		f.size = flood.nodes
	} else {
		out.Send(flood.parent, Flood{Kind: WaveEcho, ID: flood.id, Nodes: flood.nodes})
	}
	flood.parent, flood.nodes = protocol.NoPort, 0
	// The own flood being back is not enough: its echoes may have overtaken a better ID.
	if f.finished++; f.finished == f.size {
		out.Decide(f.best)
	}
}

// Beaten reports whether a better ID has come by.
func (f *MultiFlooding) Beaten() bool { return f.best != f.self }

// Inputs returns the inputs that have arrived.
func (f *MultiFlooding) Inputs() map[protocol.ID]string {
	inputs := make(map[protocol.ID]string, f.floods.used)
	for _, flood := range f.floods.slots {
		if flood.id != protocol.NoID {
			inputs[flood.id] = flood.input
		}
	}
	return inputs
}
