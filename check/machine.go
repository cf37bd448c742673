package check

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/primus-election/primus/internal/plain"
	"github.com/primus-election/primus/protocol"
)

// machine hides an algorithm's types from the search. States and messages are pointers to
// values that never change.
type machine interface {
	// fork returns a machine for another goroutine.
	fork(coins func(n int) int) machine
	// step runs one event on a copy of a state, or of the algorithm if that is nil. It wakes
	// the node if self is set, and then delivers the message if there is one. What it returns
	// is good until the next step.
	step(state any, self *protocol.Self, from protocol.Port, body any) effects
	// appendState encodes the state after the last step, and keepState returns it.
	appendState(key []byte) []byte
	keepState() any
	// appendSend encodes one message of the last step, and keepSend returns it.
	appendSend(key []byte, i int) ([]byte, protocol.Port)
	keepSend(i int) any
}

// effects is what a step did.
type effects struct {
	sends int
	notes *protocol.Notes
	// crash is the value of a panic, and place where it arose.
	crash any
	place string
}

type typed[S, M any, P protocol.Machine[S, M]] struct {
	algorithm P
	states    plain.Codec[S]
	messages  plain.Codec[M]
	state     S
	received  M
	out       protocol.Out[M]
}

func newMachine[S, M any, P protocol.Machine[S, M]](algorithm P) (machine, error) {
	if _, timed := any(algorithm).(protocol.Timed[M]); timed {
		return nil, fmt.Errorf("%T sets timers, and an election has no time; model it for check.Search", algorithm)
	}
	states, stateErr := plain.For[S]()
	messages, messageErr := plain.For[M]()
	return &typed[S, M, P]{algorithm: algorithm, states: states, messages: messages}, errors.Join(stateErr, messageErr)
}

func (t *typed[S, M, P]) fork(coins func(n int) int) machine {
	forked := &typed[S, M, P]{algorithm: t.algorithm, states: t.states, messages: t.messages}
	forked.out.Driver.Coins = coins
	return forked
}

func (t *typed[S, M, P]) step(state any, self *protocol.Self, from protocol.Port, body any) (did effects) {
	t.out.Driver.Clear()
	defer func() {
		did = effects{sends: len(t.out.Driver.Sends), notes: &t.out.Driver.Notes, crash: recover()}
		if did.crash != nil && did.crash != outOfRounds {
			did.place = panicPlace()
		}
	}()
	before, awake := state.(*S)
	if !awake {
		before = t.algorithm
	}
	t.states.Copy(&t.state, before)
	if self != nil {
		P(&t.state).Start(*self, &t.out)
	}
	if m, ok := body.(*M); ok {
		t.messages.Copy(&t.received, m)
		P(&t.state).Receive(from, t.received, &t.out)
	}
	return did
}

func (t *typed[S, M, P]) appendState(key []byte) []byte { return t.states.Append(key, &t.state) }

func (t *typed[S, M, P]) keepState() any { return new(t.state) }

func (t *typed[S, M, P]) appendSend(key []byte, i int) ([]byte, protocol.Port) {
	send := &t.out.Driver.Sends[i]
	return t.messages.Append(key, &send.Msg), send.Port
}

func (t *typed[S, M, P]) keepSend(i int) any { return new(t.out.Driver.Sends[i].Msg) }

// panicPlace returns the file and line of a panic, when called by the function that recovers.
func panicPlace() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(strings.TrimPrefix(frame.Function, "internal/"), "runtime") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}
