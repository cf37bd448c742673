package check

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// checkAll checks each set-up that the options ask for, and reports the first that fails.
// Many set-ups share the cores between them; a single one gets them all.
func checkAll(b *budget, code machine, setup election.Setup, options *Options) (Report, error) {
	workers, each := options.workers(), 1
	if !options.AllIDs {
		workers, each = 1, workers
	}
	total := Report{Fewest: math.MaxInt64}
	for batch := range batches(setups(setup, options), 32*workers) {
		reports, errs := make([]Report, len(batch)), make([]error, len(batch))
		inParallel(workers, len(batch), func(i int) bool {
			reports[i], errs[i] = prove(b, code, batch[i], options, each)
			return errs[i] == nil
		})
		for i, err := range errs {
			if total.add(reports[i]); err != nil {
				return total.failed(b, errs[i:], reports[i:])
			}
		}
	}
	return total, nil
}

func (r *Report) add(other Report) {
	r.States += other.States
	if other.Setups > 0 {
		r.Setups, r.Endings = r.Setups+other.Setups, r.Endings+other.Endings
		r.Fewest, r.Most, r.Rounds = min(r.Fewest, other.Fewest), max(r.Most, other.Most), max(r.Rounds, other.Rounds)
		r.Leaders = slices.Compact(slices.Sorted(slices.Values(append(r.Leaders, other.Leaders...))))
	}
}

// failed completes the report after the first of these errors. A violation among them is
// worth more than a limit that was reached beside it.
func (r Report) failed(b *budget, errs []error, reports []Report) (Report, error) {
	if r.Setups == 0 {
		r.Fewest = 0
	}
	for i, err := range errs {
		if _, wrong := errors.AsType[*election.Violation](err); wrong {
			r.Setup, r.Steps = reports[i].Setup, reports[i].Steps
			return r, err
		}
	}
	r.States = b.states.Load()
	return r, fmt.Errorf("%w: %w", ErrIncomplete, errs[0])
}

// setups yields every arrangement of IDs and initiators that is to be checked.
func setups(setup election.Setup, options *Options) iter.Seq[election.Setup] {
	return func(yield func(election.Setup) bool) {
		variant := setup
		for variant.IDs = range arrangements(&setup, options.AllIDs) {
			for variant.Initiators = range initiatorSets(&setup, options.AnyInitiators) {
				if !yield(variant) {
					return
				}
			}
		}
	}
}

func arrangements(setup *election.Setup, all bool) iter.Seq[[]protocol.ID] {
	if !all {
		return slices.Values([][]protocol.ID{setup.IDs})
	}
	ids := make([]protocol.ID, setup.Network.Nodes())
	for node := range ids {
		ids[node] = setup.ID(node)
	}
	slices.Sort(ids)
	return series(ids, nextPermutation)
}

func initiatorSets(setup *election.Setup, all bool) iter.Seq[[]int] {
	if !all {
		return slices.Values([][]int{setup.Initiators})
	}
	nodes := slices.Compact(slices.Sorted(setup.Starters))
	return series(nodes[:1], func(subset []int) []int { return nextSubset(subset, nodes) })
}

// series yields first and all that follow from it, up to nil.
func series[T any](first []T, next func([]T) []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for item := first; item != nil && yield(item); item = next(item) {
			continue
		}
	}
}

// nextSubset counts in binary, with a digit for each of all. After the whole set comes nil.
func nextSubset(subset, all []int) []int {
	carry := 0
	for carry < len(subset) && subset[carry] == all[carry] {
		carry++
	}
	if carry == len(all) {
		return nil
	}
	return slices.Concat(all[carry:carry+1], subset[carry:])
}

// nextPermutation returns the order that a dictionary puts next, or nil. Equal IDs are
// never swapped with each other.
func nextPermutation(ids []protocol.ID) []protocol.ID {
	pivot := len(ids) - 2
	for pivot >= 0 && ids[pivot] >= ids[pivot+1] {
		pivot--
	}
	if pivot < 0 {
		return nil
	}
	next := slices.Clone(ids)
	tail := next[pivot+1:]
	slices.Reverse(tail)
	above, _ := slices.BinarySearch(tail, next[pivot]+1)
	next[pivot], tail[above] = tail[above], next[pivot]
	return next
}

// batches yields the items of a sequence, so many at a time.
func batches[T any](items iter.Seq[T], size int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var batch []T
		for item := range items {
			if batch = append(batch, item); len(batch) == size {
				if !yield(batch) {
					return
				}
				batch = nil
			}
		}
		if batch != nil {
			yield(batch)
		}
	}
}
