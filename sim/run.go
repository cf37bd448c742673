package sim

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// Run simulates one election, with every node beginning as a copy of algorithm, until no
// message is left. If the election goes wrong the error is an [*election.Violation].
func Run[S, M any, P protocol.Machine[S, M]](ctx context.Context, algorithm P, setup election.Setup, options Options) (election.Result, error) {
	if err := setup.Validate(); err != nil {
		return election.Result{LeaderNode: -1}, err
	}
	r := &run[S, M, P]{ctx: ctx}
	r.init(algorithm, setup, options)
	r.out.Driver.Sends = make([]protocol.Send[M], 0, 2*blockSize)
	for node := range setup.Starters {
		if r.err == nil && !r.awake[node] {
			r.wake(node, protocol.NoPort)
			if len(r.out.Driver.Sends) >= blockSize {
				r.post()
			}
		}
	}
	for r.post(); r.calendar.busy != 0 && r.err == nil; r.post() {
		r.tick()
	}
	if r.err != nil {
		return r.tally.SoFar(), r.err
	}
	return r.finish()
}

// run is the fast driver. Steps leave their sends in one buffer, which is posted in
// batches: the loops stay short, and the cache misses of one batch overlap.
type run[S, M any, P protocol.Machine[S, M]] struct {
	world[S, M, P]
	calendar calendar[M]
	ctx      context.Context
	looked   int64 // messages sent when the limits were last looked at
	err      error
	warmed   byte
}

// tick delivers all messages of the next tick that has any.
func (r *run[S, M, P]) tick() {
	c := &r.calendar
	r.now = c.next(r.now)
	day := uint(r.now) % days
	for _, block := range c.full[day] {
		if r.err != nil {
			return
		}
		r.deliver(block)
		c.spare = append(c.spare, block[:0])
		r.post()
	}
	r.deliver(c.open[day])
	c.full[day], c.open[day] = c.full[day][:0], c.open[day][:0]
	c.busy &^= 1 << day
}

func (r *run[S, M, P]) deliver(block []protocol.Send[M]) {
	nodes, out := r.nodes, &r.out
	r.warmed = warmNodes(nodes, block)
	for i := range block {
		arrival := &block[i]
		if r.asleep > 0 && !r.awake[arrival.Node] {
			r.wake(int(arrival.Node), arrival.Port)
		}
		out.Driver.Node = arrival.Node
		P(&nodes[arrival.Node]).Receive(arrival.Port, arrival.Msg, out)
		if out.Driver.Noted {
			r.note()
		}
	}
}

// post moves the buffered sends into the calendar.
func (r *run[S, M, P]) post() {
	sends := r.out.Driver.Sends
	r.out.Driver.Sends = sends[:0]
	r.count(sends)
	network := r.setup.Network
	for i := range sends {
		send := &sends[i]
		peer, port := network.Peer(int(send.Node), int(send.Port))
		if peer < 0 {
			r.err = r.setup.NoSuchPort(int(send.Node), send.Port)
			return
		}
		send.Node, send.Port = int32(peer), protocol.Port(port)
	}
	if r.options.Schedule == Unit {
		r.calendar.addAll(r.now+1, sends)
	} else {
		r.warmed = warmSlots(&r.delays, sends)
		r.calendar.scatter(r.now, sends, &r.delays)
	}
	if r.err == nil && r.sent-r.looked >= 1<<12 {
		r.lookAtLimits()
	}
}

func (r *run[S, M, P]) lookAtLimits() {
	if r.options.Progress != nil && r.sent>>20 != r.looked>>20 {
		r.options.Progress(r.sent)
	}
	r.looked = r.sent
	bytes := r.calendar.blocks * blockSize * int64(unsafe.Sizeof(protocol.Send[M]{}))
	switch limit := r.options.MaxBytes; {
	case r.ctx.Err() != nil:
		r.err = context.Cause(r.ctx)
	case limit > 0 && bytes > limit:
		r.err = fmt.Errorf("the messages in flight need more than the limit of %d MiB; try a smaller network", limit>>20)
	default:
		r.err = r.endless()
	}
}
