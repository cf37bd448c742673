// Package logqueue keeps a log that nobody reads from stopping the program that writes it.
package logqueue

import (
	"bytes"
	"io"
	"sync/atomic"
	"time"
)

const (
	// capacity is how many lines wait for a stalled output. Later ones are dropped.
	capacity = 1024
	// patience is how long a line holds up its author. Waiting at all keeps it in order
	// with what the author, or a child of it, prints next.
	patience = 50 * time.Millisecond
	// flushLimit is how long a stalled output delays the program's exit.
	flushLimit = time.Second
)

// Writer passes lines on in order. It neither fails nor blocks for long.
type Writer struct {
	lines   chan line
	waiting atomic.Int64
}

type line struct {
	text    []byte
	written chan struct{}
}

// New returns a writer to out, which lasts as long as the program.
func New(out io.Writer) *Writer {
	w := &Writer{lines: make(chan line, capacity)}
	go func() {
		for l := range w.lines {
			if l.text != nil {
				_, _ = out.Write(l.text) // There is nowhere to report a failing log.
			}
			w.waiting.Add(-1)
			close(l.written)
		}
	}()
	return w
}

// Write queues one line, and waits for it briefly unless the output is behind already.
func (w *Writer) Write(text []byte) (int, error) {
	limit := patience
	if w.waiting.Load() > 0 {
		limit = 0
	}
	w.put(bytes.Clone(text), limit)
	return len(text), nil
}

// Flush gives the queued lines a last chance to be written.
func (w *Writer) Flush() { w.put(nil, flushLimit) }

func (w *Writer) put(text []byte, limit time.Duration) {
	l := line{text, make(chan struct{})}
	w.waiting.Add(1)
	select {
	case w.lines <- l:
	default:
		w.waiting.Add(-1)
		return
	}
	select {
	case <-l.written:
	case <-time.After(limit):
	}
}
