package lease

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/primus-election/primus/protocol"
)

// origin is what a node remembers of another's requests.
type origin struct {
	author   Incarnation
	roster   roster
	waves    []wave
	latest   uint64
	past     uint64 // rounds up to this one are forgotten, and late copies are dropped
	forgetAt time.Duration
}

// quiet is what is left of an origin that has been forgotten.
type quiet struct {
	author Incarnation
	round  uint64
}

// maxQuiet bounds how many are kept, since every command's client is a new author.
const maxQuiet = 4 * MaxVoters

// wave is one request on its way through this node. There are no routes to repair: answers
// go back on the links that brought this very request.
type wave struct {
	round   uint64
	at      time.Duration
	wide    bool
	ports   []protocol.Port
	answers []Answer // this node's own first
}

// Using every link, a flood among 50 members would cost 50² requests and 50³ answers. So a node
// with more than fewLinks is spared, unless the request is wide: it is forwarded only a
// few copies of anything but a renewal, and returns others' answers on one link.
const (
	fewLinks = 6
	copies   = 4
)

// returns reports whether other nodes' answers go back on the i-th link that brought a request.
func (n *Node) returns(w *wave, i int) bool {
	return w.wide || i == 0 || len(n.links.all) <= fewLinks
}

// chosen reports whether this relay is among those that forward a request to a neighbour. The
// choice is a hash, so that it differs from round to round.
func (n *Node) chosen(r *Request, to *Peer) bool {
	switch {
	case r.Wide || slices.ContainsFunc(r.Items, func(it Item) bool { return it.Op == OpRenew }):
		return true
	case to.Links == 0: // Its hello is still to come, so the author cannot have named it either.
		return len(n.links.all) <= fewLinks
	case to.Links <= fewLinks:
		return true
	}
	key := slices.Concat(n.self[:], to.Incarnation[:], r.From.Incarnation[:])
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(key, r.Round))
	return binary.BigEndian.Uint16(sum[:])%to.Links < copies
}

// receiveRequest forwards the first copy of a request, and answers every copy: a link that
// brought it may be cut the other way.
func (s *step) receiveRequest(l *link, m Message) {
	r := m.Request
	if r.From.Incarnation == s.self {
		return
	}
	s.identify(l, &r.From, m.Relayed)
	o := s.origin(r.From.Incarnation)
	if o == nil {
		past := s.waves.past(r.From.Incarnation)
		if r.Round <= past {
			return
		}
		s.waves.origins = append(s.waves.origins, origin{author: r.From.Incarnation, latest: past, past: past})
		o = &s.waves.origins[len(s.waves.origins)-1]
	}
	if r.Round <= o.past {
		return
	}
	w := o.wave(r.Round)
	if w == nil {
		w = s.firstCopy(o, l.port, r)
	}
	if slices.Contains(w.ports, l.port) {
		return
	}
	w.ports = append(w.ports, l.port)
	for i := range w.answers {
		if i == 0 || s.returns(w, len(w.ports)-1) {
			s.sendAnswer(l, &w.answers[i])
		}
	}
}

func (s *step) firstCopy(o *origin, from protocol.Port, r *Request) *wave {
	if len(r.Direct) > 0 {
		o.roster = roster{r.Roster, r.Direct}
	}
	var direct []Incarnation
	if r.Roster == o.roster.number {
		direct = o.roster.direct
	}
	s.forward(from, r, direct)
	if len(direct) > 0 && !slices.Contains(direct, s.self) {
		// The author has given up on its link to this node, and may be unable to redial.
		if l := s.linkTo(o.author); l != nil && l.port != from {
			s.probe(l)
		}
	}
	a := s.answer(r)
	a.NoRoster = r.Roster != 0 && direct == nil
	if r.Able {
		s.nudgeAll()
	}

	stale := 0
	for stale < len(o.waves) && (o.waves[stale].at+r.Lease/2 < s.now || len(o.waves)-stale >= maxWaves) {
		o.past = max(o.past, o.waves[stale].round)
		stale++
	}
	o.forgetAt = (s.now + 2*r.Lease).Truncate(r.Lease)
	o.latest = max(o.latest, r.Round)
	clear(o.waves[:stale])
	o.waves = append(o.waves[stale:], wave{round: r.Round, at: s.now, wide: r.Wide, answers: []Answer{a}})
	return &o.waves[len(o.waves)-1]
}

func (s *step) forward(from protocol.Port, r *Request, direct []Incarnation) {
	if s.isClient() {
		return
	}
	for i := range s.links.all {
		l := &s.links.all[i]
		if l.port != from && l.peer.Incarnation != r.From.Incarnation && !slices.Contains(direct, l.peer.Incarnation) && s.chosen(r, &l.peer) {
			s.out.Send(l.port, Message{Request: r, Relayed: true})
		}
	}
}

// relayAnswer passes on the first copy of an answer at once, waiting for no other neighbour.
func (s *step) relayAnswer(from protocol.Port, a *Answer) {
	o := s.origin(a.To)
	if o == nil || s.isClient() {
		return
	}
	w := o.wave(a.Round)
	if w == nil || slices.ContainsFunc(w.answers, func(seen Answer) bool { return seen.From.Incarnation == a.From.Incarnation }) {
		return
	}
	w.answers = append(w.answers, *a)
	for i, port := range w.ports {
		if l := s.link(port); l != nil && port != from && s.returns(w, i) {
			s.sendAnswer(l, a)
		}
	}
}

func (s *step) sendAnswer(l *link, a *Answer) {
	if l.peer.Incarnation != a.From.Incarnation {
		s.out.Send(l.port, Message{Answer: a, Relayed: a.From.Incarnation != s.self})
	}
}

func (n *Node) origin(author Incarnation) *origin {
	for i := range n.waves.origins {
		if n.waves.origins[i].author == author {
			return &n.waves.origins[i]
		}
	}
	return nil
}

func (o *origin) wave(round uint64) *wave {
	for i := len(o.waves) - 1; i >= 0 && round <= o.latest; i-- {
		if o.waves[i].round == round {
			return &o.waves[i]
		}
	}
	return nil
}

func (w *waveState) forgetAt() time.Duration {
	at := never
	for i := range w.origins {
		at = min(at, w.origins[i].forgetAt)
	}
	return at
}

// forgetOrigins keeps only the last round of an author that has gone quiet. Were that forgotten
// too, a late copy would pass for a first one, and a slow flood would go round for ever.
func (s *step) forgetOrigins() {
	w := &s.waves
	w.origins = slices.DeleteFunc(w.origins, func(o origin) bool {
		if o.forgetAt > s.now {
			return false
		}
		w.quiet = append(slices.DeleteFunc(w.quiet, func(q quiet) bool { return q.author == o.author }), quiet{o.author, o.latest})
		return true
	})
	w.quiet = slices.Delete(w.quiet, 0, max(0, len(w.quiet)-maxQuiet))
}

// past returns the last round of an author that has gone quiet, or 0.
func (w *waveState) past(author Incarnation) uint64 {
	if i := slices.IndexFunc(w.quiet, func(q quiet) bool { return q.author == author }); i >= 0 {
		return w.quiet[i].round
	}
	return 0
}
