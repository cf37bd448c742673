//go:build unix

package supervise

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/primus-election/primus"
)

// Wrapper and guard talk in gob over two pipes, which the guard finds at these descriptors.
// Every time is absolute, by package clock, so that a message that is late is not wrong.
const (
	ordersFD  = 3
	reportsFD = 4
)

// stageVariable is set in a guard's environment, and in no other.
const stageVariable = "PRIMUS_GUARD"

// order is a message from the wrapper. Any of its parts may be absent.
type order struct {
	Setup *setup
	Start *start
	// Deadlines come with Start and after each renewal. The guard confirms them.
	Deadlines *deadlines
	// Stop is the signal that begins the grace.
	Stop syscall.Signal
	// Signal is passed on to the command's main process, or to its group.
	Signal  syscall.Signal
	ToGroup bool
}

// setup is the first order, and holds for every term.
type setup struct {
	Command     []string
	Environment []string
	Grace       time.Duration
	Once        bool
	StoreConfig []byte
}

// start is a term in which to run the command.
type start struct {
	Token   int64
	Receipt []byte
}

// deadlines say when, without a renewal, the job gets SIGTERM, it gets SIGKILL, and the term ends.
type deadlines struct{ Stop, Kill, End time.Duration }

// report is a message from the guard. Its first says that it is ready.
type report struct {
	// Warning says why the guard could not open the store.
	Warning string
	// Kill confirms the latest deadlines. Group is the command's process group while that
	// has members.
	Kill  time.Duration
	Group int
	// Ended is sent when none of the job's processes is left.
	Ended *outcome
}

// outcome is how the command fared in one term.
type outcome struct {
	Status int
	// Unasked says that the command ended, or failed to start, by itself.
	Unasked bool
	// StartError says why it failed to start.
	StartError string
	// CutShort says why it was stopped without the wrapper's order.
	CutShort string
}

func (o outcome) startErr() error {
	if o.StartError == "" {
		return nil
	}
	return errors.New(o.StartError)
}

// err is the outcome as the result of a term's work.
func (o outcome) err() error {
	switch {
	case o.CutShort != "":
		return fmt.Errorf("%w: %s", errCutShort, o.CutShort)
	case o.StartError != "":
		return o.startErr()
	case o.Unasked && o.Status != 0:
		return fmt.Errorf("exit status %d", o.Status)
	case o.Unasked:
		return primus.ErrDone // Even if the term was ending just then.
	}
	return nil
}

// receive yields the messages of a pipe, and closes the channel when the pipe ends.
func receive[M any](pipe io.ReadCloser) <-chan M {
	messages := make(chan M, 16)
	go func() {
		defer pipe.Close()
		defer close(messages)
		for decoder := gob.NewDecoder(pipe); ; {
			var message M
			if decoder.Decode(&message) != nil {
				return
			}
			messages <- message
		}
	}()
	return messages
}
