package catalogue

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

func ascending(network *topology.Network) []protocol.ID { return padded(nil, 0, network.Nodes()) }

func descending(network *topology.Network) []protocol.ID {
	ids := ascending(network)
	slices.Reverse(ids)
	return ids
}

func shuffled(network *topology.Network, random *rand.Rand) []protocol.ID {
	ids := ascending(network)
	random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return ids
}

// padded inserts the IDs that a ring lacks up to n, in rising order, before a place.
func padded(ids []protocol.ID, place, n int) []protocol.ID {
	whole := append(make([]protocol.ID, 0, n), ids[:place]...)
	for id := len(ids) + 1; id <= n; id++ {
		whole = append(whole, protocol.ID(id))
	}
	return append(whole, ids[place:]...)
}

// interleaved undoes one stage of an election: after each place of a ring it puts as many new
// IDs, worse than all before them, as losers says.
func interleaved(ids []protocol.ID, losers func(place int) int) []protocol.ID {
	longer, last := make([]protocol.ID, 0, 2*len(ids)), protocol.ID(len(ids))
	for place, id := range ids {
		longer = append(longer, id)
		for range losers(place) {
			last++
			longer = append(longer, last)
		}
	}
	return longer
}

// thinningBy returns the ring on which every stage leaves one candidate in so many, until
// only the finalists are left.
func thinningBy(factor, finalists, n int) []protocol.ID {
	ids := padded(nil, 0, min(finalists, n))
	for factor*len(ids) <= n {
		ids = interleaved(ids, func(int) int { return factor - 1 })
	}
	return padded(ids, len(ids), n)
}

// halving keeps half of the candidates in every stage of Franklin's election.
func halving(network *topology.Network) []protocol.ID { return thinningBy(2, 1, network.Nodes()) }

// thirding keeps a third of the candidates in every stage of Franklin's election with feedback.
func thirding(network *topology.Network) []protocol.ID { return thinningBy(3, 2, network.Nodes()) }

// fibonacci keeps the most candidates that steps in alternating directions can.
func fibonacci(network *topology.Network) []protocol.ID {
	ids := []protocol.ID{1}
	for step := fibonacciSteps(int64(network.Nodes())) - 1; step >= 1; step-- {
		ids = interleaved(ids, func(place int) int {
			if rising := ids[place] < ids[(place+1)%len(ids)]; len(ids) == 1 || rising == (step%2 == 1) {
				return 1
			}
			return 0
		})
	}
	return padded(ids, slices.Index(ids, protocol.ID(len(ids)))+1, network.Nodes())
}

// fibonacciSteps returns the largest t with F(t+1) ≤ n.
func fibonacciSteps(n int64) (t int64) {
	for a, b := int64(1), int64(1); b <= n; a, b = b, a+b {
		t++
	}
	return t
}

// The search for an order ends with whichever of these it reaches first.
const (
	searchTrials   = 2000
	searchMessages = 2_000_000
)

// searchOrders finds a cheap or a costly order for an algorithm that has none on record. It
// simulates a random order and those that are extreme for other algorithms, and then tries to
// improve on the best of them by swapping two IDs at a time.
func (r *Run) searchOrders(ctx context.Context, order idOrder) error {
	network, random := r.Setup.Network, rand.New(rand.NewPCG(1, 2))
	n, sign := network.Nodes(), map[idOrder]int64{bestOrder: -1, worstOrder: 1}[order]
	known := []func(*topology.Network) []protocol.ID{
		func(network *topology.Network) []protocol.ID { return shuffled(network, random) },
		ascending, descending, halving, thirding, fibonacci,
	}
	options := r.Options
	options.MaxMessages = r.patience()
	var kept []protocol.ID
	record, spent := int64(math.MinInt64), int64(0)
	for trial := 0; trial < len(known) || trial < min(searchTrials, 20*n*n) && spent < searchMessages; trial++ {
		ranks := slices.Clone(kept)
		if trial < len(known) {
			ranks = known[trial](network)
		} else {
			i, j := random.IntN(n), random.IntN(n)
			ranks[i], ranks[j] = ranks[j], ranks[i]
		}
		r.giveOutRanks(slices.Clone(ranks))
		result, err := r.Entry.Simulate(ctx, r.Setup, options)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// A run that fails is reported when it is repeated, but must not pass for a cheap one.
		if spent += result.Messages; sign*result.Messages >= record && (err == nil || kept == nil || order == worstOrder) {
			kept, record = ranks, sign*result.Messages
			if order == bestOrder { // A trial that is already dearer need not finish.
				options.MaxMessages = min(options.MaxMessages, 1+result.Messages+result.Announcements)
			}
		}
	}
	r.giveOutRanks(kept)
	return nil
}
