package lease_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/plain"
	"github.com/primus-election/primus/protocol"
)

// The model for the exhaustive search: the voters a, b and c, of which a and b stand, each the
// real machine. Whatever has been sent stays on the network, and may arrive at any time, any
// number of times, or never. Timers may ring late by any amount, as after a freeze. Writes end
// at once, and relayed copies are left out, since the originals may arrive just as late.

// bounds limits a search.
type bounds struct {
	// steps bounds a run. A request may be delivered and its answer returned in one.
	steps int
	// leases are the members' own, and restarted the one that a member has after a restart.
	leases    [3]time.Duration
	restarted time.Duration
	// instants are the times to which the clocks may jump.
	instants []time.Duration
	// restarts bounds the crashes, and stops how often a candidate releases or withdraws.
	restarts, stops int
	// apart loses everything between the two candidates, which leaves room for longer runs.
	apart bool
	// blindClock lets a's clock miss a jump, as one that does not count suspend would.
	blindClock bool
}

// process is one member, and what it has promised. The promises outlive a restart.
type process struct {
	node       lease.Node
	life       byte
	record     []byte
	alarm      time.Duration // 0 if none
	held       lease.Term    // won and not released
	promised   lease.Term
	promisedIn byte // the life
	until      time.Duration
	released   []lease.Term // told to this life
}

// world is one state of the model. Processes and packets are known by number.
type world struct {
	processes       [3]int32
	network         []int32 // sorted
	now, lag        time.Duration
	restarts, stops int
	latest          lease.Term
	leader          int
	deadline        time.Duration // 0 once released
	steps           int           // not in the key: the search meets each state first by its shortest run
	broken          error
}

type packet struct {
	from, to int
	msg      lease.Message
}

// input is one thing that can happen to a process: a packet's number, or one of these.
type input int32

const (
	wake input = -1 - iota
	stop
	restart
)

// outcome is what a process does with an input.
type outcome struct {
	after  int32
	sent   []int32
	events []lease.Event
	broken error
}

type cause struct {
	process int32
	input   input
	now     time.Duration
}

// model runs each process on each input once, and remembers the outcome.
type model struct {
	bounds
	codec     plain.Codec[process]
	processes []*process
	packets   []packet
	numbers   map[string]int32 // of both, by their exact contents
	outcomes  map[cause]*outcome
	key       []byte
}

// warmUp is the time at which a search begins, when every voter is ready.
const warmUp = 10 * length

func newModel(b bounds) (*model, world) {
	m := &model{bounds: b, codec: must(plain.For[process]()), numbers: map[string]int32{}, outcomes: map[cause]*outcome{}}
	w := world{now: warmUp}
	var all [3]process
	for i := range all {
		all[i].record = lease.Record{Ceiling: 1000, Lease: b.leases[i]}.Bytes()
		m.step(&all[i], i, 0, &outcome{}, func(out *lease.Out) { all[i].boot(i, b.leases[i], out) })
		m.step(&all[i], i, warmUp, &outcome{}, all[i].node.Wake)
	}
	for i := range all {
		var o outcome
		if i != c {
			m.step(&all[i], i, warmUp, &o, func(out *lease.Out) { all[i].node.Stand(job, primus.Candidate{}, out) })
		}
		w.processes[i], w.network = m.number(&all[i]), append(w.network, o.sent...)
	}
	slices.Sort(w.network)
	return m, w
}

func (p *process) boot(member int, length time.Duration, out *lease.Out) {
	names := []string{"a", "b", "c"}
	p.life, p.held, p.released, p.alarm = p.life+1, lease.Term{}, nil, 0
	p.node = must(lease.New(lease.Config{
		Name: names[member], Incarnation: lease.Incarnation{byte(member + 1), p.life}, Voters: names,
		Lease: length, Record: must(lease.ParseRecord(p.record)),
	}))
	p.node.Start(protocol.Self{}, out)
	for other := range names {
		if other != member {
			p.node.LinkUp(protocol.Port(other), out)
		}
	}
}

func (m *model) number(p *process) int32 {
	m.key = m.codec.Append(append(m.key[:0], 'p'), p)
	n, ok := m.numbers[string(m.key)]
	if !ok {
		n, m.processes = int32(len(m.processes)), append(m.processes, p)
		m.numbers[string(m.key)] = n
	}
	return n
}

func (m *model) post(p packet) int32 {
	key := string(append([]byte{'m', byte(p.from), byte(p.to)}, must(cbor.Marshal(p.msg))...))
	n, ok := m.numbers[key]
	if !ok {
		n, m.packets = int32(len(m.packets)), append(m.packets, p)
		m.numbers[key] = n
	}
	return n
}

// step lets a process act, and carries out the effects.
func (m *model) step(p *process, member int, now time.Duration, o *outcome, act func(*lease.Out)) {
	out := &lease.Out{Driver: protocol.Effects[lease.Message]{Now: now}}
	if act(out); out.Driver.Notes.Save != nil {
		p.record = out.Driver.Notes.Save
		p.node.Saved(nil, out)
	}
	if out.Driver.Notes.Timer {
		p.alarm = out.Driver.Notes.WakeAt
	}
	for _, s := range out.Driver.Sends {
		// Hellos and roll calls bear on no term.
		if kind := s.Msg.String(); !s.Msg.Relayed && kind != "hello" && kind != "roll call" && (!m.apart || member == c || s.Port == c) {
			o.sent = append(o.sent, m.post(packet{member, int(s.Port), s.Msg}))
		}
	}
	for _, e := range p.node.Events() {
		if e.Kind == lease.Won {
			p.held = e.Term
		}
		o.events = append(o.events, e)
	}
}

func (m *model) outcome(member int, why cause) *outcome {
	if o := m.outcomes[why]; o != nil {
		return o
	}
	p, o := new(process), new(outcome)
	m.codec.Copy(p, m.processes[why.process])
	m.step(p, member, why.now, o, func(out *lease.Out) {
		switch why.input {
		case wake:
			p.alarm = 0
			p.node.Wake(out)
		case stop:
			if p.node.Withdraw(job, out); p.held.Token > 0 {
				p.node.Release(1, lease.Receipt{Election: job, Term: p.held}, false, out)
			}
			p.held = lease.Term{}
		case restart:
			p.boot(member, min(m.restarted, m.leases[member]), out)
		default:
			in := m.packets[why.input]
			p.node.Receive(protocol.Port(in.from), in.msg, out)
			o.broken = p.audit(in.msg.Request, out, why.now)
		}
		if member != c && (why.input == stop || why.input == restart) {
			p.node.Stand(job, primus.Candidate{}, out)
		}
	})
	o.after = m.number(p)
	m.outcomes[why] = o
	return o
}

// audit holds a voter's answer to what it has been told and has promised. The first and last
// rules are for a quick takeover and a steady leader; the second is broken some steps before
// there are two leaders.
func (p *process) audit(r *lease.Request, out *lease.Out, now time.Duration) error {
	i := slices.IndexFunc(out.Driver.Sends, func(s protocol.Send[lease.Message]) bool { return s.Msg.Answer != nil && !s.Msg.Relayed })
	if r == nil || i < 0 {
		return nil
	}
	answer := out.Driver.Sends[i].Msg.Answer
	for j, it := range r.Items {
		term, verdict := lease.Term{Holder: r.From.Incarnation, Token: it.Token}, answer.Votes[j].Verdict
		p.note(it.News.Ended)
		p.note(lease.Term{Holder: term.Holder, Token: it.Dropped})
		if it.Op != lease.OpClaim && it.Op != lease.OpRenew {
			continue
		}
		live, _ := p.node.Grant(job)
		switch {
		case verdict == lease.Yes && p.isReleased(term):
			return fmt.Errorf("the released term %d was granted again", term.Token)
		case verdict == lease.Yes && p.promised.Holder != term.Holder && now < p.until && p.promisedIn != p.life:
			return fmt.Errorf("term %d was granted during a forgotten grant to term %d", term.Token, p.promised.Token)
		case verdict == lease.Yes:
			p.promised, p.promisedIn, p.until = term, p.life, now+min(r.Lease, answer.Lease)
		case it.Op == lease.OpRenew && !answer.Starting && live.Token == 0 && p.life > 1 && !p.isReleased(term):
			return fmt.Errorf("a voter that is free refused to renew term %d", term.Token)
		}
	}
	return nil
}

func (p *process) note(t lease.Term) {
	if t.Token > 0 && !p.isReleased(t) {
		p.released = append(p.released, t)
	}
}

func (p *process) isReleased(t lease.Term) bool {
	return slices.ContainsFunc(p.released, func(r lease.Term) bool { return r.Holder == t.Holder && r.Token >= t.Token })
}

// action is one step of a run.
type action struct {
	member int
	input  input
	answer bool          // the answer came back in the same step
	jump   time.Duration // if not 0, the clocks moved on to this time instead
}

func (m *model) next(w world, visit func(action, world)) {
	if w.steps == m.steps {
		return
	}
	w.steps++
	for _, number := range w.network {
		to := m.packets[number].to
		after, o := m.apply(w, to, input(number))
		if after.processes == w.processes {
			continue
		}
		visit(action{member: to, input: input(number)}, after)
		if i := slices.IndexFunc(o.sent, func(n int32) bool { return m.packets[n].msg.Answer != nil }); i >= 0 && after.broken == nil {
			after, _ = m.apply(after, m.packets[number].from, input(o.sent[i]))
			visit(action{member: to, input: input(number), answer: true}, after)
		}
	}
	for member, number := range w.processes {
		alarm := m.processes[number].alarm
		for i, possible := range [...]bool{alarm != 0 && alarm <= w.clock(member), w.stops < m.stops && member != c, w.restarts < m.restarts} {
			if possible {
				after, _ := m.apply(w, member, wake-input(i))
				visit(action{member: member, input: wake - input(i)}, after)
			}
		}
	}
	for _, instant := range m.instants {
		if after := w; warmUp+instant > w.now {
			after.now = warmUp + instant
			visit(action{jump: instant}, after)
			if after.lag += after.now - w.now; m.blindClock {
				visit(action{jump: instant, answer: true}, after)
			}
		}
	}
}

func (w *world) clock(member int) time.Duration {
	if member == a {
		return w.now - w.lag
	}
	return w.now
}

// apply gives a member an input, and judges its events. The term of a member that has crashed
// stays valid until its deadline, since its work may run on.
func (m *model) apply(w world, member int, in input) (world, *outcome) {
	o := m.outcome(member, cause{w.processes[member], in, w.clock(member)})
	switch in {
	case stop:
		if w.stops++; m.processes[w.processes[member]].held == w.latest {
			w.deadline = 0
		}
	case restart:
		w.restarts++
	}
	w.processes[member], w.broken = o.after, o.broken
	for _, number := range o.sent {
		if i, found := slices.BinarySearch(w.network, number); !found {
			w.network = slices.Insert(slices.Clip(w.network), i, number)
		}
	}
	for i := range o.events {
		e, valid := &o.events[i], w.clock(w.leader) < w.deadline
		switch {
		case e.Kind == lease.Won && valid:
			w.broken = fmt.Errorf("two leaders: term %d began during term %d", e.Term.Token, w.latest.Token)
		case e.Kind == lease.Won && e.Term.Token <= w.latest.Token:
			w.broken = fmt.Errorf("a token fell: term %d came after term %d", e.Term.Token, w.latest.Token)
		case e.Kind == lease.Extended && (e.Term != w.latest || !valid):
			w.broken = fmt.Errorf("the lapsed term %d resumed", e.Term.Token)
		case e.Kind == lease.Won || e.Kind == lease.Extended:
			w.latest, w.leader, w.deadline = e.Term, member, e.Deadline
		}
	}
	return w, o
}

func (w world) appendKey(key []byte) []byte {
	for _, n := range w.processes {
		key = binary.AppendUvarint(key, uint64(n))
	}
	for _, n := range [...]time.Duration{w.now, w.lag, w.deadline, time.Duration(w.latest.Token)} {
		key = binary.AppendUvarint(key, uint64(n))
	}
	key = append(key, byte(w.restarts), byte(w.stops), w.latest.Holder[0], w.latest.Holder[1])
	for _, n := range w.network {
		key = binary.AppendUvarint(key, uint64(n)+1)
	}
	if w.broken != nil {
		key = append(key, 0)
	}
	return key
}

func (m *model) describe(act action) string {
	name := "abc"[act.member : act.member+1]
	switch {
	case act.jump != 0 && act.answer:
		return fmt.Sprintf("the time is %v, but a's clock has stood still", act.jump)
	case act.jump != 0:
		return fmt.Sprintf("the time is %v", act.jump)
	case act.input < 0:
		return name + [...]string{"'s timer rings", " stops and stands again", " restarts"}[wake-act.input]
	}
	p := m.packets[act.input]
	text := fmt.Sprintf("%s gets %c's %v", name, 'a'+p.from, p.msg)
	if act.answer {
		text += ", and its answer arrives"
	}
	return text
}
