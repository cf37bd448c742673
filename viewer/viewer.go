// Package viewer shows elections and leadership to people: live in a browser ([Lab]), as a
// replay in one HTML file ([WriteReplay]), and as a plot of messages against nodes ([Plot]).
//
// Every picture is drawn from a recording of the simulator, so the page holds no algorithm
// of its own. The page loads nothing from elsewhere, and shows users' names only as text. A
// run that is too large to draw is summarised instead.
package viewer

import (
	"context"
	"io"

	"github.com/primus-election/primus/catalogue"
)

// WriteReplay writes a run as a page that needs no other file and no network. It shows the
// steps of the trace, which must be one of this run, or with a nil trace those that the
// run's schedule takes. That the election goes wrong is no error: the page tells it.
func WriteReplay(ctx context.Context, w io.Writer, run *catalogue.Run, trace *catalogue.Trace) error {
	var plan script
	if trace != nil {
		plan = scriptOf(trace)
	}
	r, err := record(ctx, run, plan)
	if err != nil {
		return err
	}
	return r.writePage(w)
}
