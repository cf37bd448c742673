package lease

import (
	"slices"
	"time"

	"github.com/primus-election/primus/protocol"
)

// linkState is what a node knows of its neighbours.
type linkState struct {
	all      []link
	callAt   time.Duration // of the next roll call
	calmAt   time.Duration // a change of links brings no roll call before this
	probeAt  time.Duration // all links are not probed again before this
	warnAt   time.Duration
	doubtAt  time.Duration   // when a path was last seen to fail
	heard    []time.Duration // when each voter was last heard, by any path
	ledUntil time.Duration   // some leader proves a majority until then
	owed     time.Duration   // when the oldest request left since a neighbour last answered, or never
	echoed   time.Duration   // when the latest request left that a neighbour has answered
	lag      time.Duration   // how long the slower neighbours have lately taken to answer
}

type link struct {
	port    protocol.Port
	peer    Peer          // zero until it has spoken; without its floor
	owed    time.Duration // when the oldest request that it has not answered left, or never
	probeAt time.Duration
}

// LinkUp reports a new link, to a member or a client. A port is any number from 0 that no
// other link has now.
func (n *Node) LinkUp(port protocol.Port, out *Out) {
	n.do(out, func(s *step) { s.open(port) })
}

// LinkDown reports that a link has closed. That proves nothing about the process at its
// other end, so it frees no grant; the others merely stop waiting for that one to claim first.
func (n *Node) LinkDown(port protocol.Port, out *Out) {
	n.do(out, func(s *step) {
		l := s.link(port)
		if l == nil {
			return
		}
		peer := l.peer
		s.links.all = slices.DeleteFunc(s.links.all, func(l link) bool { return l.port == port })
		if peer.Name == "" || s.linkTo(peer.Incarnation) != nil {
			return
		}
		for i := range s.elections {
			s.elections[i].dropRival(&peer)
			s.touch(&s.elections[i])
		}
		// The roll call can wait, for the link may have closed on the way to a takeover.
		s.links.doubtAt = s.now
		s.links.callAt = min(s.links.callAt, max(s.now+stagger(s.lease), s.links.calmAt))
	})
}

func (s *step) open(port protocol.Port) {
	if l := s.link(port); l != nil {
		*l = link{port: port, owed: never}
	} else {
		s.links.all = append(s.links.all, link{port: port, owed: never})
	}
	hello := s.peer()
	s.out.Send(port, Message{Hello: &hello})
	// A guard's release does not wait for a greeting. But each try is a flood, so only the first
	// few links bring one.
	if s.isClient() && len(s.links.all) <= fewLinks {
		s.nudgeAll()
	}
}

func (s *step) meet(l *link, p *Peer) {
	s.identify(l, p, false)
	if p.Name != "" && !s.isClient() {
		s.links.callAt = min(s.links.callAt, max(s.now, s.links.calmAt))
	}
}

// identify notes the author of a message that came in on a link.
func (s *step) identify(l *link, p *Peer, relayed bool) {
	s.raiseFloor(p.Floor)
	if i, ok := slices.BinarySearch(s.voters, p.Name); ok {
		s.links.heard[i] = s.now + 1
	}
	if !relayed {
		l.peer = Peer{Name: p.Name, Incarnation: p.Incarnation, Links: p.Links}
	}
}

func (n *Node) link(port protocol.Port) *link {
	for i := range n.links.all {
		if n.links.all[i].port == port {
			return &n.links.all[i]
		}
	}
	return nil
}

func (n *Node) linkTo(peer Incarnation) *link {
	for i := range n.links.all {
		if n.links.all[i].peer.Incarnation == peer {
			return &n.links.all[i]
		}
	}
	return nil
}

// overdue reports whether an answer to a request that left at the given time should have come:
// a neighbour has answered one that left well after it. Time alone will not do. Were every link
// doubted when all are late, the relays' work would make them later still, and a large group
// on busy processors would never recover.
func (s *step) overdue(sent time.Duration) bool {
	return s.links.echoed > sent+max(s.links.lag, stagger(s.lease)/2)
}

// works reports whether a link is believed to carry messages both ways.
func (s *step) works(l *link) bool {
	return l.peer.Incarnation != Incarnation{} && !s.overdue(l.owed)
}

// neighbours lists the members at the ends of working links.
func (s *step) neighbours() []Incarnation {
	var peers []Incarnation
	for i := range s.links.all {
		if l := &s.links.all[i]; l.peer.Name != "" && s.works(l) && len(peers) < MaxLinks {
			peers = append(peers, l.peer.Incarnation)
		}
	}
	return peers
}

// reaches reports whether a voter is this node, is linked to it, or was heard since the last
// sign of trouble.
func (n *Node) reaches(voter string, now time.Duration) bool {
	i, _ := slices.BinarySearch(n.voters, voter)
	return voter == n.name || n.links.heard[i] > n.links.doubtAt+1 ||
		slices.ContainsFunc(n.links.all, func(l link) bool { return l.peer.Name == voter && now < l.owed+silence(n.lease) })
}

// callDue reports whether to call the roll: a request that may be empty, made for the sake of
// the answers. A voter calls it throughout its wait, and any member when its links change.
func (s *step) callDue() bool {
	if s.now < s.links.callAt {
		return false
	}
	// The more members there are to call it, the less often each may.
	calm := min(stagger(s.lease)*time.Duration(1+max(len(s.links.all), len(s.voters))/4), memory(s.lease))
	s.links.callAt, s.links.calmAt = never, s.now+s.longPause(calm)
	if s.voter.stage == waiting {
		s.links.callAt = s.now + s.pause(memory(s.lease))
	}
	s.nudgeAll()
	return len(s.links.all) > 0
}

func (s *step) probe(l *link) {
	if s.now >= l.probeAt {
		l.probeAt = s.now + silence(s.lease)
		s.askForProbe(l.port)
	}
}

func (s *step) probeAll() {
	if s.now >= s.links.probeAt {
		s.links.probeAt, s.links.doubtAt = s.now+silence(s.lease), s.now
		s.askForProbe(protocol.NoPort)
	}
}

func (s *step) askForProbe(port protocol.Port) {
	s.emit(Event{Kind: Probe, Port: port, Patience: max(2*beat(s.lease), s.strain())})
}
