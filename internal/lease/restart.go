package lease

import (
	"fmt"
	"time"
)

// stage is how far a voter has come since it started.
type stage uint8

const (
	noVote  stage = iota // not a voter
	waiting              // for its forgotten grants to run out
	dating               // for the wall clock
	voting
)

// reserveBlock is how far the stored ceiling runs ahead of the tokens, so that no failover
// waits for a disk. It must be few microseconds against a lease: A restarts and its tokens
// jump ahead of the clock; A and B grant one; B is wiped; B and C grant a lower one.
const reserveBlock = 1024

// voterState is what a voter knows about its own past and its disk.
type voterState struct {
	stage     stage
	waitUntil time.Duration
	saved     Record // known to be on disk
	writing   Record // zero unless a write is under way
	written   bool   // some write has ended since the start
	failure   string // of the last write
	retryAt   time.Duration
	missed    bool // a candidate may be waiting for this voter's disk
}

func (v *voterState) due(now time.Duration) time.Duration {
	switch {
	case v.stage == waiting:
		return v.waitUntil
	case v.retryAt > now:
		return v.retryAt
	}
	return never
}

// longestGrant never exceeds the lease on disk, which is how long a restart will wait.
func (n *Node) longestGrant() time.Duration {
	switch {
	case n.voter.stage == noVote:
		return 0
	case n.voter.stage == voting && n.voter.saved.Lease > 0:
		return min(n.lease, n.voter.saved.Lease)
	}
	return n.lease
}

// reserved reports whether a restart would remember that this token may have been granted.
func (n *Node) reserved(token int64) bool {
	ok := token <= n.voter.saved.Ceiling
	n.voter.missed = n.voter.missed || !ok
	return ok
}

func (s *step) endWait() {
	if s.voter.stage != waiting || s.now < s.voter.waitUntil {
		return
	}
	s.voter.stage, s.voter.missed = voting, true
	if s.voter.saved == (Record{}) {
		s.voter.stage = dating
		s.emit(Event{Kind: WallClockWanted})
	}
}

// WallClock answers [WallClockWanted] with the time now. A voter without state takes it, in
// microseconds, to be above every token that it may once have granted.
func (n *Node) WallClock(now time.Time, out *Out) {
	n.do(out, func(s *step) {
		switch micros := now.UnixMicro(); {
		case s.voter.stage != dating:
		case micros > MaxToken-MaxToken/16:
			s.turnAway(fmt.Sprintf("the wall clock says %v, which would leave no room for tokens; set it right", now.UTC()))
		default:
			s.raiseFloor(micros)
			s.voter.stage = voting
		}
	})
}

// reserve keeps the record ahead of need. It writes nothing during the wait, which must be
// served in full again after another crash.
func (s *step) reserve() {
	v := &s.voter
	if v.stage != voting || v.writing != (Record{}) || s.now < v.retryAt || s.refusal != "" {
		return
	}
	if !v.written || v.saved.Lease != s.lease || v.saved.Ceiling < min(s.high+reserveBlock/2, MaxToken) {
		v.writing = Record{min(s.high+reserveBlock, MaxToken), s.lease}
		s.out.Save(v.writing.Bytes())
	}
}

// Saved reports the end of the write that Out.Save asked for. After a failure the node grants
// only what its last good record covers, and tries again.
func (n *Node) Saved(err error, out *Out) {
	n.do(out, func(s *step) {
		v := &s.voter
		record := v.writing
		if record == (Record{}) {
			return
		}
		v.writing, v.written = Record{}, true
		if err == nil {
			v.saved, v.failure = record, ""
			if v.missed {
				v.missed, s.waves.able, s.links.callAt = false, true, s.now
			}
			return
		}
		if v.failure == "" {
			s.emit(Event{Kind: Warning, Reason: "the voter's state cannot be saved: " + err.Error()})
		}
		v.failure, v.retryAt = err.Error(), s.now+beat(s.lease)
	})
}
