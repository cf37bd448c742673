package link

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Log is for lines that others can cause at will. It bounds their rate, and never waits
// for the logger, so a full pipe cannot stop a link.
type Log struct {
	logger *slog.Logger
	limit  *rate.Limiter

	mu       sync.Mutex
	skipped  int
	previous chan struct{} // closed once the last line is written
	closed   bool
}

// NewLog allows a burst of lines at once, and then one in ten seconds.
func NewLog(logger *slog.Logger, burst int) *Log {
	l := &Log{logger: logger, limit: rate.NewLimiter(rate.Every(10*time.Second), burst), previous: make(chan struct{})}
	close(l.previous)
	return l
}

// Print logs a line after those before it, or else counts it in the next as "skipped".
func (l *Log) Print(level slog.Level, message string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || !l.limit.Allow() {
		l.skipped++
		return
	}
	if l.skipped > 0 {
		args, l.skipped = append(args, "skipped", l.skipped), 0
	}
	previous, written := l.previous, make(chan struct{})
	l.previous = written
	go func() {
		defer close(written)
		<-previous
		l.logger.Log(context.Background(), level, message, args...)
	}()
}

// Close takes no more lines, and gives those taken a second to be written.
func (l *Log) Close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	select {
	case <-l.previous:
	case <-time.After(time.Second):
	}
}
