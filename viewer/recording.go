package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

// A run past these limits is summarised. The messages include the announcements.
const (
	maxDrawnNodes    = 4096
	maxDrawnMessages = 300_000
)

var errSteered = errors.New("with these choices the run is too large to draw; try a smaller network")

// recording is all that the page knows of a run. web/types.js describes its JSON.
type recording struct {
	Algorithm  algorithm `json:"algorithm"`
	Setting    string    `json:"setting"`
	Reorders   bool      `json:"reorders"`
	Outcome    outcome   `json:"outcome"`
	Summarised string    `json:"summarised,omitempty"`
	Film       *film     `json:"film,omitempty"`
}

type algorithm struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Source  string `json:"source"`
	Formula string `json:"formula"`
}

type outcome struct {
	Nodes         int                 `json:"nodes"`
	Links         int64               `json:"links"`
	Leader        *protocol.ID        `json:"leader"`
	Stuck         bool                `json:"stuck"`
	Messages      int64               `json:"messages"`
	Announcements int64               `json:"announcements"`
	Time          int64               `json:"time"`
	Bound         int64               `json:"bound"`
	Stages        []election.Stage    `json:"stages"`
	Violation     *election.Violation `json:"violation,omitempty"`
}

// record films a run or, if it is too large for that, summarises it.
func record(ctx context.Context, run *catalogue.Run, plan script) (*recording, error) {
	entry, network := run.Entry, run.Setup.Network
	r := &recording{
		Algorithm: algorithm{entry.Name, entry.Summary, entry.Source, entry.Formula},
		Setting:   fmt.Sprintf("%s, %s schedule, seed %d", network.Name, run.Options.Schedule, run.Setup.Seed),
		Reorders:  run.Options.Schedule == sim.Unordered,
	}
	report, drawable, err := rehearse(ctx, run, plan)
	if drawable && err == nil {
		r.Film = newFilm(run)
		report, err = shoot(ctx, run, plan, r.Film)
	}
	if err != nil {
		return nil, err
	}
	if r.Film == nil {
		r.Summarised = fmt.Sprintf("This run is too large to draw, so here is how it ended. Pictures go up to %s nodes and %s messages.",
			humanize.Comma(maxDrawnNodes), humanize.Comma(maxDrawnMessages))
	}
	r.Outcome = outcome{
		report.Nodes, report.Links, report.Leader, report.Stuck, report.Messages, report.Announcements,
		report.Time, report.Bound, report.Stages, report.Violation,
	}
	return r, nil
}

// rehearse makes a run without pictures, which is far faster, to learn whether it can be drawn.
func rehearse(ctx context.Context, run *catalogue.Run, plan script) (report catalogue.Report, drawable bool, err error) {
	switch {
	case len(plan.choices) == 0 && !plan.final:
		if report, err = run.Simulate(ctx); report.Violation != nil {
			err = nil
		}
	case run.Setup.Network.Nodes() > maxDrawnNodes && !plan.final:
		err = errSteered
	default:
		report, err = shoot(ctx, run, plan, nil)
	}
	return report, report.Nodes <= maxDrawnNodes && report.Messages+report.Announcements <= maxDrawnMessages, err
}

// shoot takes a run's steps until it ends or goes wrong, and adds them to the film, if any.
func shoot(ctx context.Context, run *catalogue.Run, plan script, f *film) (report catalogue.Report, err error) {
	stepper, err := run.Entry.Stepper(run.Setup, run.Options)
	if err != nil {
		return report, err
	}
	judged := *run
	judged.Setup.Initiators = nil // Only those that wake by themselves count as such.
	for at, sent := 0, 0; stepper.Violation() == nil && ctx.Err() == nil; at++ {
		step, forced, more := plan.next(stepper, at)
		if !more {
			break
		}
		event, err := stepper.Take(step)
		if _, endless := errors.AsType[*election.Violation](err); err != nil && !endless {
			return report, fmt.Errorf("step %d cannot be taken: %w", at+1, err)
		}
		if sent += len(event.Sent); sent > maxDrawnMessages && !plan.final {
			return report, errSteered
		}
		if step.Port == protocol.NoPort {
			judged.Setup.Initiators = append(judged.Setup.Initiators, step.Node)
		}
		if f != nil {
			f.add(event, stepper.State(step.Node), forced)
		}
	}
	report = judged.Report(stepper.Result())
	report.Violation = cmp.Or(report.Violation, plan.verdict)
	if len(plan.choices) > 0 && report.Violation == nil && ctx.Err() == nil {
		return report, fmt.Errorf("the run ends without a place for the choice after %d steps", plan.choices[0].At)
	}
	return report, context.Cause(ctx)
}

func (r *recording) writePage(w io.Writer) error {
	return writePage(w, page{Title: r.Algorithm.Name + " on " + r.Setting}, r)
}
