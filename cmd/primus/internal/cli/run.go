package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/supervise"
)

// statusWaited is EX_TEMPFAIL of sysexits.h.
const statusWaited = 75

func init() { register(runCommand) }

// runFlags are the flags of run.
type runFlags struct {
	*memberFlags
	job       supervise.Job
	candidate primus.Candidate
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run [flags] -- CMD [ARG...]",
		GroupID: leadershipCommands,
		Short:   "Run a command while, and only while, this member leads",
		Long: `Run a command while, and only while, this member leads.

CMD gets PRIMUS_TOKEN, PRIMUS_NAME and PRIMUS_ELECTION. When it ends by itself, run hands
on the leadership and exits with its status. When the term is lost, CMD and all that it
started are stopped before anyone else can lead, and run stands again.` + environmentHelp,
		Example: `  primus run --name a --peers a=host-a:7400,b=host-b:7400,c=host-c:7400 -- ./backupd
  primus run --store etcd://etcd:2379 --election backup --http :8080 -- ./backupd
  primus run --peers host-a,host-b,host-c --once --wait 5m -- ./nightly.sh`,
	}
	r := &runFlags{memberFlags: addMemberFlags(cmd)}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // What follows CMD is CMD's.
	flags.StringVar(&r.candidate.Advertise, "advertise", "", "a `VALUE` for observers, such as the service's address")
	flags.IntVar(&r.candidate.Priority, "priority", 0, "the higher is preferred when a leader is chosen")
	flags.BoolVar(&r.candidate.Preempt, "preempt", false, "take over from a healthy leader of lower priority")
	flags.DurationVar(&r.job.Grace, "grace", supervise.DefaultGrace, "the time between SIGTERM and SIGKILL on a voluntary stop")
	flags.StringVar(&r.job.Health, "health", "", "stand only while this shell `COMMAND` succeeds; it is tried once a lease")
	flags.DurationVar(&r.job.Wait, "wait", 0, "give up, with exit status 75, if not leading within this time (default: for ever)")
	flags.BoolVar(&r.job.Once, "once", false, "for cron: when CMD succeeds on the leader, the others exit 0 without running it")
	flags.BoolVar(&r.job.Restart, "restart", false, "when CMD ends, stay and stand again after a pause")
	cmd.RunE = r.run
	return cmd
}

func (r *runFlags) run(cmd *cobra.Command, args []string) error {
	r.job.Command = args
	if len(args) == 0 {
		return usagef("no command to run: put it after the flags, as in 'primus run --peers LIST -- ./job.sh'")
	}
	if err := r.resolve(cmd); err != nil {
		return err
	}
	if err := r.check(); err != nil {
		return err
	}
	session, err := r.join(cmd)
	if err != nil {
		return err
	}
	defer session.close()
	if r.job.StoreConfig, err = r.forGuard(); err != nil {
		return err
	}
	r.job.Logger, r.job.OnTerm = r.request.log, session.onTerm
	r.job.Options = []primus.Option{primus.Advertise(r.candidate.Advertise), primus.Priority(r.candidate.Priority)}
	if r.candidate.Preempt {
		r.job.Options = append(r.job.Options, primus.Preempt())
	}
	status, err := supervise.Run(cmd.Context(), session.store, r.election, r.job)
	switch {
	case errors.Is(err, primus.ErrWaited):
		status = statusWaited
	case errors.Is(err, errors.ErrUnsupported):
		return usage(err)
	case status == 0:
		return err
	}
	return &exitError{status: status, cause: err}
}

func (r *runFlags) check() error {
	switch {
	case r.job.Once && r.job.Restart:
		return usagef("--once ends with the command and --restart does not: give one of them")
	case r.job.Grace < 0:
		return usagef("--grace must be 0 or more, not %v", r.job.Grace)
	case r.job.Wait < 0:
		return usagef("--wait must be above zero, or 0 for no limit, not %v", r.job.Wait)
	}
	if err := r.candidate.Check(); err != nil {
		return usagef("--advertise: %v", err)
	}
	if status, err := r.job.Check(); err != nil {
		return &exitError{status: status, cause: err}
	}
	return nil
}
