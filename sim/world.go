package sim

import (
	"slices"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// world is the nodes of a run and its accounts: all but the messages in flight, which Run
// and the Stepper each keep in their own way.
type world[S, M any, P protocol.Machine[S, M]] struct {
	nodes  []S
	awake  []bool
	asleep int
	out    protocol.Out[M]
	staged protocol.Staged[M]
	books
}

// books is the part of a world that does not depend on the algorithm's types.
type books struct {
	setup   election.Setup
	options Options
	tally   *election.Tally
	delays  delays
	now     int64
	sent    int64
}

func (w *world[S, M, P]) init(algorithm P, setup election.Setup, options Options) {
	n := setup.Network.Nodes()
	w.nodes, w.awake, w.asleep = slices.Repeat([]S{*algorithm}, n), make([]bool, n), n
	w.staged, _ = any(algorithm).(protocol.Staged[M])
	w.setup, w.options = setup, options
	w.tally = election.NewTally(&w.setup)
	w.delays = newDelays(&w.setup, options.Schedule)
	if options.Coins == nil {
		w.options.Coins = setup.Random("coins").IntN
	}
	w.out.Driver.Coins = w.options.Coins
}

func (w *world[S, M, P]) wake(node int, by protocol.Port) {
	w.awake[node] = true
	w.asleep--
	w.out.Driver.Node = int32(node)
	P(&w.nodes[node]).Start(w.setup.Self(node, by), &w.out)
	if w.out.Driver.Noted {
		w.note()
	}
}

// note books the last step's notes. It takes announcements out of the messages in advance,
// for count will add every send.
func (w *world[S, M, P]) note() {
	effects := &w.out.Driver
	announced := int64(len(effects.Notes.Announced))
	w.tally.Count(-announced, announced)
	if w.staged != nil {
		for _, i := range effects.Notes.Announced {
			w.tally.Stage(w.staged.StageOf(effects.Sends[i].Msg)).Messages--
		}
	}
	w.tally.Note(int(effects.Node), &effects.Notes)
	effects.ClearNotes()
}

func (w *world[S, M, P]) count(sends []protocol.Send[M]) {
	w.sent += int64(len(sends))
	w.tally.Count(int64(len(sends)), 0)
	if w.staged != nil {
		for i := range sends {
			w.tally.Stage(w.staged.StageOf(sends[i].Msg)).Messages++
		}
	}
}

func (w *world[S, M, P]) finish() (election.Result, error) {
	result, err := w.tally.Finish()
	result.Time = w.now
	if err == nil {
		result.CollectByProducts(&w.setup, w.state)
	}
	return result, err
}

func (w *world[S, M, P]) state(node int) any { return &w.nodes[node] }

// endless returns an error once the run has passed its limit of messages: what went wrong
// first, if anything did, and otherwise that it does not end.
func (b *books) endless() error {
	if limit := b.options.MaxMessages; limit <= 0 || b.sent <= limit {
		return nil
	}
	b.tally.Fail(election.Violate(election.EndlessRun, "still going after %d messages", b.options.MaxMessages))
	return b.tally.Violation()
}
