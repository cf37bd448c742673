package catalogue

import (
	"context"
	"errors"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

// Report is a run and how it ended, for people and for JSON. Nodes go by their names in the
// network's file, or else by their numbers.
type Report struct {
	Algorithm string       `json:"algorithm"`
	Topology  string       `json:"topology"`
	Nodes     int          `json:"nodes"`
	Links     int64        `json:"links"`
	Schedule  sim.Schedule `json:"schedule"`
	Seed      uint64       `json:"seed"`

	// Leader is the winner's ID, or nil if there is none.
	Leader      *protocol.ID `json:"leader"`
	LeaderName  string       `json:"leader_name,omitempty"`
	LeaderLabel string       `json:"leader_label,omitempty"`
	// Winner is who the algorithm promises to elect.
	Winner Winner `json:"winner"`
	// Stuck means that every node proved that no leader can be chosen.
	Stuck bool `json:"stuck,omitempty"`
	// Unfinished means that a replayed trace ends while steps are still open.
	Unfinished bool `json:"unfinished,omitempty"`

	Messages      int64  `json:"messages"`
	Announcements int64  `json:"announcements"`
	Bound         int64  `json:"bound"`
	Formula       string `json:"formula"`
	// Time is the tick at which the last message arrived, in a simulation.
	Time   int64            `json:"time"`
	Stages []election.Stage `json:"stages"`

	// Tree holds the links of a spanning tree, as child and parent.
	Tree [][2]string `json:"tree,omitempty"`
	// Inputs holds what the leader has collected: each node's name, by its ID.
	Inputs map[protocol.ID]string `json:"inputs,omitempty"`

	Violation *election.Violation `json:"violation,omitempty"`
}

// Simulate runs the election in the simulator. If it goes wrong, the error is the report's
// Violation. After any other error the report holds the counts so far.
func (r *Run) Simulate(ctx context.Context) (Report, error) {
	result, err := r.Entry.Simulate(ctx, r.Setup, r.Options)
	report := r.Report(result, err)
	if report.Violation != nil {
		return report, report.Violation
	}
	return report, err
}

// Report describes what any driver returned for this run, and judges it.
func (r *Run) Report(result election.Result, err error) Report {
	network := r.Setup.Network
	report := Report{
		Algorithm: r.Entry.Name, Topology: network.Name, Nodes: network.Nodes(), Links: network.Links(),
		Schedule: r.Options.Schedule, Seed: r.Setup.Seed, Winner: r.Entry.Winner, Stuck: result.Stuck,
		Messages: result.Messages, Announcements: result.Announcements, Time: result.Time,
		Bound: r.Entry.Bound(&r.Setup, result.Stages), Formula: r.Entry.Formula,
		Stages: append([]election.Stage{}, result.Stages...), Inputs: result.Inputs,
		Tree: make([][2]string, len(result.Tree)),
	}
	if node := result.LeaderNode; node >= 0 {
		report.Leader, report.LeaderName = new(result.Leader), network.NodeName(node)
		if network.Labels != nil {
			report.LeaderLabel = network.Labels[node]
		}
	}
	for i, link := range result.Tree {
		report.Tree[i] = [2]string{network.NodeName(int(link[0])), network.NodeName(int(link[1]))}
	}
	if report.Violation, _ = errors.AsType[*election.Violation](err); err == nil {
		report.Violation = r.Entry.judge(&r.Setup, result, report.Bound)
	}
	return report
}
