package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
)

const progressInterval = 200 * time.Millisecond

// progress is one line on a terminal that says how far a long job has come. Elsewhere, and
// for a short job, it shows nothing. It is not safe for concurrent use.
type progress struct {
	terminal io.Writer
	last     time.Time
	shown    bool
}

func newProgress(cmd *cobra.Command) *progress {
	p := &progress{last: time.Now()}
	if isTerminal(cmd.ErrOrStderr()) {
		p.terminal = cmd.ErrOrStderr()
	}
	return p
}

func (p *progress) show(format string, args ...any) {
	if p.terminal != nil && time.Since(p.last) >= progressInterval {
		fmt.Fprintf(p.terminal, "\r"+format+"\x1b[K", args...)
		p.last, p.shown = time.Now(), true
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.terminal, "\r\x1b[K")
		p.shown = false
	}
}
