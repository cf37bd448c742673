package check

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/primus-election/primus/internal/memory"
)

// DefaultMaxBytes is the memory that a search may take unless its [Limits] say otherwise.
const DefaultMaxBytes = 4 << 30

// Limits bounds a search. One that reaches a limit, or whose context ends, is incomplete.
type Limits struct {
	// MaxBytes bounds the growth of the process's heap. Zero means DefaultMaxBytes, or less
	// where the machine has less.
	MaxBytes int64
	// MaxTime and MaxStates, if set, bound the time taken and the states visited.
	MaxTime   time.Duration
	MaxStates int64
	// Workers is the number of cores to use. Zero means all.
	Workers int
	// Progress, if set, is called about ten times a second, from another goroutine.
	Progress func(Progress)
}

// Progress is how far a search has come.
type Progress struct {
	States, Bytes int64
	Elapsed       time.Duration
}

func (l Limits) workers() int { return cmp.Or(max(l.Workers, 0), runtime.GOMAXPROCS(0)) }

// budget holds a search to its limits. Its context ends, with the cause, at the first one.
type budget struct {
	context.Context
	limits   Limits
	stop     context.CancelCauseFunc
	states   atomic.Int64
	watching sync.WaitGroup
}

func newBudget(ctx context.Context, limits Limits) *budget {
	b := &budget{limits: limits}
	b.Context, b.stop = context.WithCancelCause(ctx)
	start, base := time.Now(), heapBytes()
	b.watching.Go(func() { b.watch(start, base) })
	return b
}

// close ends the watch, after which Progress is not called again.
func (b *budget) close() {
	b.stop(nil)
	b.watching.Wait()
}

// spend counts visited states, and returns the cause if the search must stop.
func (b *budget) spend(states int64) error {
	if limit := b.limits.MaxStates; b.states.Add(states) > limit && limit > 0 {
		b.stop(fmt.Errorf("the limit of %s states was reached", humanize.Comma(limit)))
	}
	if b.Err() != nil {
		return context.Cause(b)
	}
	return nil
}

func (b *budget) watch(start time.Time, base int64) {
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	maxBytes := b.limits.MaxBytes
	for tick := 1; ; tick++ {
		select {
		case <-b.Done():
			return
		case <-ticker.C:
		}
		if maxBytes == 0 {
			maxBytes = min(DefaultMaxBytes, memory.Available())
		}
		now := Progress{b.states.Load(), max(heapBytes()-base, 0), time.Since(start)}
		if b.limits.MaxTime > 0 && now.Elapsed >= b.limits.MaxTime {
			b.stop(fmt.Errorf("the time limit of %s was reached", b.limits.MaxTime))
		}
		if now.Bytes > maxBytes {
			// Some of it is garbage. With little room left after that, the search would
			// spend its time collecting.
			runtime.GC()
			if heapBytes()-base > maxBytes/8*7 {
				b.stop(fmt.Errorf("the memory limit of %s was reached", humanize.IBytes(uint64(maxBytes))))
			}
		}
		if b.limits.Progress != nil && tick%5 == 0 {
			b.limits.Progress(now)
		}
	}
}

func heapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// inParallel calls work with each index below count, on at most so many goroutines. Once a
// call returns false, no more begin.
func inParallel(workers, count int, work func(index int) bool) {
	var next atomic.Int64
	drain := func() {
		for i := next.Add(1); i <= int64(count); i = next.Add(1) {
			if !work(int(i - 1)) {
				next.Store(int64(count))
			}
		}
	}
	var others sync.WaitGroup
	for range min(workers, count) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}
