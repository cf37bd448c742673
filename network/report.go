package network

import (
	"fmt"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/protocol"
)

// maxStage bounds the table of stages that a report can ask for.
const maxStage = 1 << 20

// report is one node's share of the result.
type report struct {
	_                       struct{} `cbor:",toarray"`
	Node                    int
	Messages, Announcements int64
	// Entered and Sent count, by stage, the entries as a candidate and the messages.
	Entered, Sent map[int]int64
	// Verdicts holds the first two, of which the second is a fault.
	Verdicts []verdict
	Towards  protocol.Port
	Learnt   map[protocol.ID]string
}

// verdict is a [protocol.Verdict] with its role as a number.
type verdict struct {
	_      struct{} `cbor:",toarray"`
	Role   uint8
	Leader protocol.ID
}

// book adds one step of the node whose ID is self.
func (r *report) book(step effects, self protocol.ID) {
	if r.Entered == nil {
		r.Entered, r.Sent = map[int]int64{}, map[int]int64{}
	}
	for _, s := range step.sends {
		if s.announcement {
			r.Announcements++
			continue
		}
		if r.Messages++; s.stage >= 0 {
			r.Sent[s.stage]++
		}
	}
	for _, stage := range step.notes.Stages {
		r.Entered[stage]++
	}
	for range min(step.notes.Verdicts, 2-len(r.Verdicts)) {
		v := step.notes.Resolve(self)
		r.Verdicts = append(r.Verdicts, verdict{Role: uint8(v.Role), Leader: v.Leader})
	}
}

// collect takes the by-products from the node's state. Only the inputs of the leader count,
// or without one those of the root.
func (r *report) collect(state any) {
	if spanning, ok := state.(protocol.Spanning); ok {
		r.Towards = spanning.Parent()
	}
	leads := len(r.Verdicts) > 0 && protocol.Role(r.Verdicts[0].Role) == protocol.Leader
	if collector, ok := state.(protocol.Collector); ok && (leads || r.Node == root) {
		r.Learnt = collector.Inputs()
	}
}

// Parent and Inputs let a report stand in for the state of its node.
func (r *report) Parent() protocol.Port          { return r.Towards }
func (r *report) Inputs() map[protocol.ID]string { return r.Learnt }

func (r *report) addTo(tally *election.Tally) error {
	tally.Count(r.Messages, r.Announcements)
	for _, counts := range []map[int]int64{r.Entered, r.Sent} {
		for stage := range counts {
			if stage < 0 || stage > maxStage {
				return fmt.Errorf("%w: a report of stage %d", link.ErrMalformed, stage)
			}
		}
	}
	for stage, n := range r.Entered {
		tally.Stage(stage).Candidates += n
	}
	for stage, n := range r.Sent {
		tally.Stage(stage).Messages += n
	}
	for _, v := range r.Verdicts {
		tally.Decide(r.Node, protocol.Verdict{Role: protocol.Role(v.Role), Leader: v.Leader})
	}
	return nil
}

// judge puts the reports of all nodes together.
func (n *node) judge(encoded [][]byte, endless bool) (outcome, error) {
	tally, reports := election.NewTally(n.setup), make([]report, n.setup.Network.Nodes())
	for _, data := range encoded {
		var r report
		if err := link.Decode(data, &r); err != nil {
			return outcome{}, err
		}
		if r.Node < 0 || r.Node >= len(reports) {
			return outcome{}, fmt.Errorf("%w: a report of node %d", link.ErrMalformed, r.Node)
		}
		if err := r.addTo(tally); err != nil {
			return outcome{}, err
		}
		reports[r.Node] = r
	}
	if endless {
		tally.Fail(election.Violate(election.EndlessRun, "still going after %d messages", n.options.MaxMessages))
	}
	result, err := tally.Finish()
	if err == nil {
		result.CollectByProducts(n.setup, func(node int) any { return &reports[node] })
	}
	if _, ok := n.machine.pointer().(protocol.Spanning); !ok {
		result.Tree = nil
	}
	if _, ok := n.machine.pointer().(protocol.Collector); !ok {
		result.Inputs = nil
	}
	return outcome{result, tally.Violation()}, nil
}
