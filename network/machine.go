package network

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/protocol"
)

// machine is one node of an algorithm with its messages as bytes, so that the rest of the
// driver is compiled once and not for each algorithm. A step's effects are valid until
// the next step.
type machine interface {
	start(self protocol.Self, coins func(int) int) effects
	receive(from protocol.Port, body []byte) (effects, error)
	// pointer returns the algorithm's struct, for its by-products.
	pointer() any
}

type effects struct {
	sends []send
	notes *protocol.Notes
}

type send struct {
	port         protocol.Port
	body         []byte
	announcement bool
	stage        int // -1 if the algorithm has no stages
}

type typed[S, M any, P protocol.Machine[S, M]] struct {
	state S
	out   protocol.Out[M]
	sends []send
}

func (t *typed[S, M, P]) pointer() any { return &t.state }

func (t *typed[S, M, P]) start(self protocol.Self, coins func(int) int) effects {
	t.out.Driver.Coins = coins
	P(&t.state).Start(self, &t.out)
	return t.effects()
}

func (t *typed[S, M, P]) receive(from protocol.Port, body []byte) (effects, error) {
	var message M
	if err := link.Decode(body, &message); err != nil {
		return effects{}, err
	}
	t.out.Driver.Clear()
	P(&t.state).Receive(from, message, &t.out)
	return t.effects(), nil
}

func (t *typed[S, M, P]) effects() effects {
	driver := &t.out.Driver
	staged, _ := t.pointer().(protocol.Staged[M])
	t.sends = t.sends[:0]
	for i, s := range driver.Sends {
		stage := -1
		if staged != nil {
			stage = staged.StageOf(s.Msg)
		}
		_, announcement := slices.BinarySearch(driver.Notes.Announced, i)
		t.sends = append(t.sends, send{s.Port, link.Encode(s.Msg), announcement, stage})
	}
	return effects{t.sends, &driver.Notes}
}

// checkMessage refuses a type of message that would not arrive as it was sent.
func checkMessage[M any]() error {
	message := reflect.TypeFor[M]()
	if part := unsendable(message, map[reflect.Type]bool{}); part != "" {
		return fmt.Errorf("the message %v cannot cross a socket, because of %s; use plain data with exported fields", message, part)
	}
	return nil
}

func unsendable(t reflect.Type, seen map[reflect.Type]bool) string {
	if seen[t] {
		return ""
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			embedded := field.Anonymous && field.Type.Kind() == reflect.Struct
			if !field.IsExported() && !embedded && field.Name != "_" {
				return "its field " + field.Name
			}
			if part := unsendable(field.Type, seen); part != "" {
				return part
			}
		}
	case reflect.Map:
		if part := unsendable(t.Key(), seen); part != "" {
			return part
		}
		return unsendable(t.Elem(), seen)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return unsendable(t.Elem(), seen)
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return "its " + t.String()
	}
	return ""
}
