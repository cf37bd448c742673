package lease

import (
	"slices"
	"time"
)

// waveState is a node's part in spreading its own requests and other nodes'. It bears on how
// soon there is a leader, never on whether there are two.
type waveState struct {
	round   uint64
	sent    []sentWave    // the recent rounds, in order
	owed    time.Duration // when the oldest request left that no majority has answered, or never
	wideAt  time.Duration // of the last wide request
	roster  roster
	spelt   bool // everyone is believed to have the roster
	flood   bool // the next request names nobody
	able    bool // the next request says that this voter can grant again
	origins []origin
	quiet   []quiet // the latest last
}

// roster is the set of nodes that the author of a request reaches directly.
type roster struct {
	number uint64
	direct []Incarnation
}

type sentWave struct {
	at       time.Duration
	answered []Incarnation
	voters   int // among them
}

// maxWaves bounds how many requests of one author are remembered.
const maxWaves = 8192

// request sends items to every node, and answers them itself.
func (s *step) request(items []Item) {
	w := &s.waves
	w.round++
	r := &Request{From: s.peer(), Round: w.round, Lease: s.lease, List: s.list, Able: w.able, Items: items}
	r.Wide = len(items) > 0 && s.widen()
	if s.now >= w.owed+silence(s.lease) {
		s.links.doubtAt = max(s.links.doubtAt, w.owed)
	}
	if !w.flood {
		s.nameDirect(r)
	}
	w.flood, w.able, w.owed = false, false, min(w.owed, s.now)

	stale := 0
	for stale < len(w.sent) && (w.sent[stale].at+s.lease/2 < s.now || len(w.sent)-stale >= maxWaves) {
		stale++
	}
	w.sent = append(w.sent[stale:], sentWave{at: s.now, answered: make([]Incarnation, 0, len(s.voters))})

	for i := range s.links.all {
		l := &s.links.all[i]
		if s.now >= l.owed+silence(s.lease)-beat(s.lease) {
			s.probe(l)
		}
		l.owed, s.links.owed = min(l.owed, s.now), min(s.links.owed, s.now)
		s.out.Send(l.port, Message{Request: r})
	}
	own := s.answer(r)
	s.collect(&own)
}

// widen reports whether a request should be wide: neighbours answer promptly and the links are
// settled, yet no majority has answered. Each wide request needs fresh evidence of that.
func (s *step) widen() bool {
	w := &s.waves
	if !s.overdue(max(w.owed, w.wideAt)) || !s.worthWide(s.now-w.owed) || s.links.lag >= beat(s.lease) || s.now < s.links.calmAt {
		return false
	}
	w.wideAt = s.now
	return true
}

// nameDirect tells relays whom to skip, so that a healthy group pays one request and one
// answer a member. Renewals give the set by number, or their size would grow with the group.
func (s *step) nameDirect(r *Request) {
	w := &s.waves
	direct := make([]Incarnation, 0, MaxVoters)
	for i := range s.links.all {
		if l := &s.links.all[i]; s.works(l) && len(direct) < MaxLinks {
			direct = append(direct, l.peer.Incarnation)
		}
	}
	if len(direct) == 0 {
		return
	}
	if !slices.Equal(direct, w.roster.direct) {
		w.roster, w.spelt = roster{w.roster.number + 1, append([]Incarnation(nil), direct...)}, false
	}
	r.Roster = w.roster.number
	if !w.spelt || len(r.Items) == 0 || r.Items[0].Op != OpRenew {
		r.Direct, w.spelt = w.roster.direct, true
	}
}

func (s *step) answer(r *Request) Answer {
	s.endWait()
	a := Answer{To: r.From.Incarnation, Round: r.Round, Age: s.now, Starting: s.Starting()}
	a.Votes = make([]Vote, len(r.Items))
	for i := range r.Items {
		a.Votes[i] = s.consider(r, &r.Items[i])
		if r.Items[i].Op == OpCensus && a.Neighbours == nil {
			a.Neighbours = s.neighbours()
		}
	}
	if s.isClient() {
		a.Votes, a.Neighbours = nil, nil
	}
	a.From, a.Lease = s.peer(), s.longestGrant()
	if a.Lease > 0 && r.List != s.list {
		a.Voters = s.voters
	}
	return a
}

func (s *step) receiveAnswer(l *link, m Message) {
	a := m.Answer
	s.identify(l, &a.From, m.Relayed)
	if a.To != s.self {
		s.relayAnswer(l.port, a)
		return
	}
	if !m.Relayed {
		l.owed, s.links.owed = never, never
		if sent := s.waves.find(a.Round); sent != nil {
			s.answered(sent.at)
		} else {
			s.links.lag = s.lease / 2 // or more
		}
	}
	s.collect(a)
}

func (w *waveState) find(round uint64) *sentWave {
	if round > w.round || w.round-round >= uint64(len(w.sent)) {
		return nil
	}
	return &w.sent[len(w.sent)-1-int(w.round-round)]
}

// collect counts the first copy of an answer, for the round that it echoes and no other.
func (s *step) collect(a *Answer) {
	w := &s.waves
	sent := w.find(a.Round)
	if sent == nil || slices.Contains(sent.answered, a.From.Incarnation) {
		return
	}
	sent.answered = append(sent.answered, a.From.Incarnation)
	if listed(s.voters, a.From.Name) {
		if sent.voters++; sent.voters == majority(s.voters) {
			w.owed = never
		}
	}
	w.spelt = w.spelt && !a.NoRoster
	if s.admit(a, sent.at); s.refusal != "" {
		return
	}
	s.joined = s.joined || sent.voters >= majority(s.voters)
	for i := range a.Votes {
		s.count(a, &a.Votes[i], sent.at)
	}
}
