// Package demo shows three real members keeping one job running through faults.
package demo

import (
	"io"

	"github.com/primus-election/primus/supervise"
)

// Config says what the demo runs and where it tells its story.
type Config struct {
	// Job is the command to keep running. The default counts aloud.
	Job    []string
	Output io.Writer
	Colour bool
}

// Result is what the demo measured.
type Result struct {
	Takeovers []Takeover `json:"takeovers"`
}

// Takeover is one fault, and the time from it to the start of the successor's job.
type Takeover struct {
	Fault        string  `json:"fault"`
	From         string  `json:"from"`
	Leader       string  `json:"leader"`
	Token        int64   `json:"token"`
	Milliseconds float64 `json:"milliseconds"`
}

// Check is [supervise.Job.Check] for the demo's job.
func (c Config) Check() (status int, err error) { return supervise.Job{Command: c.job()}.Check() }

func (c Config) job() []string {
	if len(c.Job) > 0 {
		return c.Job
	}
	return []string{"/bin/sh", "-c", `while :; do echo "doing the job, step $((n += 1))"; sleep 0.5; done`}
}
