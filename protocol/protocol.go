// Package protocol is the contract between a distributed algorithm and the drivers that
// run it: the simulator, the checker and the real network.
//
// An algorithm is one struct, the state of one node, with the methods of [Machine]. It is
// pure: it has no goroutine, socket, clock, disk or randomness of its own. A driver hands
// it one event at a time, and it answers by filling an [Out].
//
// The author's duties:
//
//  1. Keep the state plain data: numbers, booleans, strings, and arrays, slices, maps and
//     structs of these. The checker copies and compares it, unexported fields included.
//     A field that never changes after construction and is the same at every node, such
//     as a plan or a function, may be of any type if it is tagged `primus:"const"`.
//  2. Keep messages plain data with exported fields, so that they can cross a socket, and
//     never change one after sending it.
//  3. Give a verdict once, and keep answering messages after it.
//
// A driver is given a pointer to one such struct, and every node begins as a shallow copy of
// it. Slices and maps that a node changes are therefore made in Start.
package protocol

import "math"

// ID names a node in an election. Algorithms know only that smaller is better; the
// drivers negate IDs when the largest is to win.
type ID int64

// NoID is worse than every real ID.
const NoID ID = math.MaxInt64

// Port is one end of a link, numbered from 0 at each node. Two links may join the same
// two nodes, and a link may join a node to itself.
type Port int32

// The ports of an oriented ring: Next leads to the port Previous of the next node.
const (
	Next     Port = 0
	Previous Port = 1
)

// NoPort stands where a port is expected and there is none.
const NoPort Port = -1

// Self is all that a node knows when it wakes.
type Self struct {
	ID     ID
	Degree int
	// Initiator is true if the node woke by itself, and false if a message woke it.
	Initiator bool
	// WokenBy is the port of the message that woke the node, or NoPort for an initiator.
	WokenBy Port
	// Input is the node's own value, for algorithms that collect everyone's.
	Input string
}

// Machine is satisfied by a pointer to S, the state of one node that exchanges messages
// of type M.
type Machine[S, M any] interface {
	*S
	// Start wakes the node. It is called once, before any Receive: either unprompted, or
	// just before the first message is handed over.
	Start(self Self, out *Out[M])
	// Receive handles one message that came in on a port.
	Receive(from Port, m M, out *Out[M])
}

// Timed is a machine that asks to be woken with [Out.WakeAt]. Elections need no time;
// leadership does.
type Timed[M any] interface {
	// Wake is called at or after the time last given to WakeAt.
	Wake(out *Out[M])
}

// Staged is a machine that works in stages, numbered from 1, and reports each one that a
// candidate enters with [Out.EnterStage].
type Staged[M any] interface {
	// StageOf returns the stage that a message belongs to, or 0 for set-up. The answer
	// depends on the message alone.
	StageOf(m M) int
}

// Spanning is a machine that leaves a spanning tree behind.
type Spanning interface {
	// Parent returns the port towards the root as it stands now, or NoPort.
	Parent() Port
}

// Collector is a machine that ends knowing the input of every node.
type Collector interface {
	// Inputs returns the inputs that the node has learnt so far.
	Inputs() map[ID]string
}

// Competitor is a machine that can tell, before its verdict, that it has left the race.
type Competitor interface {
	// Beaten reports whether the node now only works for others.
	Beaten() bool
}
