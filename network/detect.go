package network

import (
	"fmt"
	"slices"
	"time"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/link"
)

// root is the node that detects the end and judges the run.
const root = 0

// detector finds the end of a run by Mattern's four counters. Waves down and up a fixed
// tree add up the messages sent and received. One wave proves nothing, since it visits the
// nodes at different times; but if one wave finds as many received as the next finds sent,
// then between the two none was under way, and so none ever will be.
type detector struct {
	children []*stream
	received int64

	asked   itemKind // by the wave under way
	awaited int      // children that have yet to answer it
	sum     census
	began   time.Time
	before  *census // at the root, the wave before

	outcome *outcome
}

// census is a subtree's answer to a wave.
type census struct {
	Sent, Received int64
	// Reports are encoded one by one, so that they are passed up without decoding.
	Reports [][]byte
}

// outcome is the root's judgement.
type outcome struct {
	Result    election.Result
	Violation *election.Violation
}

// spanningTree returns each node's parent in a breadth-first tree, and -1 for the root.
func spanningTree(setup *election.Setup) ([]int, error) {
	const unreached = -2
	network := setup.Network
	parents := slices.Repeat([]int{unreached}, network.Nodes())
	parents[root] = -1
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		for port := range network.Degree(queue[0]) {
			if peer, _ := network.Peer(queue[0], port); parents[peer] == unreached {
				parents[peer], queue = queue[0], append(queue, peer)
			}
		}
	}
	if lost := slices.Index(parents, unreached); lost >= 0 {
		return nil, fmt.Errorf("%s is not connected: no path joins %s and %s", network.Name, setup.Describe(root), setup.Describe(lost))
	}
	return parents, nil
}

func (n *node) detect(from *stream, it item) error {
	fromParent := from.node == n.parents[n.self]
	switch {
	case fromParent && (it.Kind == itemCount || it.Kind == itemReport):
		return n.beginWave(it.Kind)
	case fromParent && it.Kind == itemOutcome:
		var o outcome
		if err := link.Decode(it.Body, &o); err != nil {
			return err
		}
		from.urgent = true // The parent stays until it hears that this was taken.
		return n.conclude(o)
	case it.Kind == itemCensus && n.awaited > 0:
		var part census
		if err := link.Decode(it.Body, &part); err != nil {
			return err
		}
		n.sum = census{n.sum.Sent + part.Sent, n.sum.Received + part.Received, append(n.sum.Reports, part.Reports...)}
		n.awaited--
		return n.answerWave()
	}
	return fmt.Errorf("%w: an item of kind %d out of turn", link.ErrMalformed, it.Kind)
}

func (n *node) tellChildren(it item) error {
	for _, child := range n.children {
		if err := child.push(it); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) beginWave(kind itemKind) error {
	n.asked, n.awaited, n.sum, n.began = kind, len(n.children), census{}, time.Now()
	if err := n.tellChildren(item{Kind: kind}); err != nil {
		return err
	}
	return n.answerWave()
}

// answerWave adds this node's own counts once all children have answered.
func (n *node) answerWave() error {
	if n.awaited > 0 {
		return nil
	}
	n.sum.Sent += n.report.Messages + n.report.Announcements
	n.sum.Received += n.received
	if n.asked == itemReport {
		n.report.collect(n.machine.pointer())
		n.sum.Reports = append(n.sum.Reports, link.Encode(n.report))
	}
	if n.self != root {
		return n.streams[n.parents[n.self]].push(item{Kind: itemCensus, Body: link.Encode(n.sum)})
	}
	return n.endWave(n.sum)
}

// endWave is the root's decision after a wave.
func (n *node) endWave(sum census) error {
	before := n.before
	n.before = &sum
	endless := n.options.MaxMessages > 0 && sum.Sent > n.options.MaxMessages
	quiet := before != nil && before.Received == sum.Sent
	switch {
	case n.asked == itemReport && (quiet || endless):
		o, err := n.judge(sum.Reports, endless)
		if err != nil {
			return err
		}
		return n.conclude(o)
	case endless || sum.Sent == sum.Received:
		return n.beginWave(itemReport) // The end is likely, so the wave that proves it fetches the reports too.
	}
	// Waves take at most half of the time from the election.
	pause := min(time.Since(n.began), 50*time.Millisecond)
	time.AfterFunc(pause, func() { n.post(func() error { return n.beginWave(itemCount) }) })
	return nil
}

func (n *node) conclude(o outcome) error {
	n.outcome = &o
	if n.allHere {
		return nil
	}
	return n.tellChildren(item{Kind: itemOutcome, Body: link.Encode(o)})
}

// finished reports whether the outcome is known here, and to every child that needs it.
func (n *node) finished() bool {
	return n.outcome != nil && (n.allHere || !slices.ContainsFunc(n.children, func(s *stream) bool { return len(s.kept) > 0 && !s.left }))
}
