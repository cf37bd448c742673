package check_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

var protocols = flag.Int("protocols", 1200, "how many random protocols the reduction is tested on")

// quirky is a random protocol whose steps mostly commute, but for a few states and messages.
// That is what could mislead the reduction. It always ends, and its verdicts are right.
type quirky struct {
	rules      *rules `primus:"const"`
	self       protocol.ID
	degree     int
	sum, marks uint8
}

type rules struct {
	seed uint64
	// One step in so many has a quirk, and sums wrap round at modulus.
	rarity, modulus int
	hops            uint8
	flood, crashes  bool
}

type parcel struct{ Kind, Hops uint8 }

// roll returns a number below n that is fixed by the rules, the node and the causes.
func (q *quirky) roll(n int, causes ...uint8) int {
	stream := uint64(q.self)
	for _, cause := range causes {
		stream = stream*257 + uint64(cause) + 1
	}
	return int(rand.NewPCG(q.rules.seed, stream).Uint64() % uint64(n))
}

func (q *quirky) Start(self protocol.Self, out *protocol.Out[parcel]) {
	q.self, q.degree = self.ID, self.Degree
	out.Decide(1)
	if q.roll(q.rules.rarity, 0, uint8(self.WokenBy)) == 0 {
		q.marks = 1
	}
	for port := range uint8(self.Degree) {
		if q.rules.flood || q.roll(3, 1, port) > 0 {
			out.Send(protocol.Port(port), parcel{uint8(q.roll(3, 2, port)), uint8(q.roll(int(q.rules.hops)+1, 3, port))})
		}
	}
}

func (q *quirky) Receive(from protocol.Port, m parcel, out *protocol.Out[parcel]) {
	port, forward := uint8(from), q.roll(2, 4, m.Kind) == 0
	if q.roll(q.rules.rarity, 5, q.sum, q.marks, port, m.Kind) == 0 {
		switch q.roll(5, 6, q.sum, port) {
		case 0:
			q.marks ^= 2
		case 1:
			forward = !forward
		case 2:
			q.sum, q.marks = 0, q.marks&4
		case 3:
			m.Kind = uint8(out.Draw(2))
		case 4:
			if q.rules.crashes {
				panic("a quirk")
			}
		}
	}
	if q.marks&4 == 0 && q.roll(4, 9, q.sum) == 0 { // A reply that waits for several messages.
		q.marks |= 4
		out.Send(protocol.Port(q.roll(q.degree, 10)), parcel{Kind: 3 + uint8(q.self)%2})
	}
	q.sum = uint8((int(q.sum) + q.roll(4, 7, port, m.Kind)) % q.rules.modulus)
	if forward && m.Hops > 0 {
		out.Send(protocol.Port(q.roll(q.degree, 8, port, m.Kind)), parcel{m.Kind, m.Hops - 1})
	}
}

func TestReductionKeepsEveryEndOfRandomProtocols(t *testing.T) {
	count := *protocols
	if testing.Short() {
		count /= 8
	}
	var saved, crashed int
	for seed := range uint64(count) {
		random := rand.New(rand.NewPCG(seed, 0))
		shapes := []string{"ring:1", "ring:2", "ring:3", "line:3", "star:4", "line:4"}
		network, err := topology.Generate(shapes[random.IntN(len(shapes))], 0)
		if err != nil {
			t.Fatal(err)
		}
		r := &rules{seed, 2 << random.IntN(5), 1 << random.IntN(5), uint8(random.IntN(3)), random.IntN(3) == 0, random.IntN(3) == 0}
		setup := election.Setup{Network: network}
		if r.flood {
			setup.Initiators = []int{0, random.IntN(network.Nodes())}
		}
		options := check.Options{Unordered: random.IntN(3) == 0, Rounds: 2}
		reduced, reducedErr := check.Run(t.Context(), &quirky{rules: r}, setup, options)
		recalling := summary(check.RunRecalling(t.Context(), &quirky{rules: r}, setup, options))
		options.Unreduced = true
		full, fullErr := check.Run(t.Context(), &quirky{rules: r}, setup, options)
		if got, want := summary(reduced, reducedErr), summary(full, fullErr); got != want || recalling != want {
			t.Errorf("seed %d on %s: reduced: %s; recalling: %s; unreduced: %s", seed, network.Name, got, recalling, want)
		}
		if fullErr != nil {
			crashed++
		} else if 2*reduced.States < full.States {
			saved++
		}
	}
	if saved < count/4 || crashed == 0 {
		t.Errorf("of %d protocols only %d were reduced by half, and %d went wrong", count, saved, crashed)
	}
}

func summary(r check.Report, err error) string {
	if violation, ok := errors.AsType[*election.Violation](err); ok {
		return string(violation.Property)
	}
	return fmt.Sprintf("%d endings after %d to %d messages, %d rounds, error %v", r.Endings, r.Fewest, r.Most, r.Rounds, err)
}
