package supervise

import (
	"context"
	"errors"
	"fmt"

	"github.com/primus-election/primus"
)

var errWindows = fmt.Errorf("%w: on Windows a command cannot be asked to stop, and no guard proves its processes dead, "+
	"so two could run at once; use Linux or WSL, or call primus.Run from Go", errors.ErrUnsupported)

// Check refuses every job on Windows.
func (Job) Check() (status int, err error) { return 2, errWindows }

// Run refuses every job on Windows.
func Run(_ context.Context, _ primus.Store, _ string, job Job) (status int, err error) {
	return job.Check()
}

// Guard has nothing to guard on Windows.
func Guard(func(storeConfig []byte) (primus.Store, error)) error { return errWindows }
