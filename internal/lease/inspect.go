package lease

import "time"

// Grant returns a voter's last grant in an election and its expiry, on the clock of Out.Now,
// for pictures and tests. The term is zero if there was none or it was released.
func (n *Node) Grant(election string) (Term, time.Duration) {
	i, ok := n.index[election]
	if !ok {
		return Term{}, n.born
	}
	return n.elections[i].grant, n.born + n.elections[i].expiry
}

// Starting reports whether the node is a voter that has yet to begin voting.
func (n *Node) Starting() bool { return n.voter.stage != noVote && !n.voter.written }

// String returns the operation's name.
func (op Op) String() string {
	return [...]string{"survey", "claim", "renewal", "release", "plea", "census"}[op]
}

// String names a message in a word or two, after its first item or vote.
func (m Message) String() string {
	switch {
	case m.Hello != nil:
		return "hello"
	case m.Request != nil && len(m.Request.Items) == 0:
		return "roll call"
	case m.Request != nil:
		return m.Request.Items[0].Op.String()
	case len(m.Answer.Votes) == 0 || m.Answer.Votes[0].Op != OpClaim && m.Answer.Votes[0].Op != OpRenew:
		return "answer"
	case m.Answer.Votes[0].Verdict == Yes:
		return "grant"
	case m.Answer.Lease > 0:
		return "refusal"
	}
	return "answer"
}
