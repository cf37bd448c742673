package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/primus-election/primus"
)

// defaultElection is the election of a group that has only one. A shared store has no
// default, or two teams' jobs would exclude each other.
const defaultElection = "default"

// storeFlags are the flags that say where an election is held. Every leadership command
// opens its store through them, and so does the guard.
type storeFlags struct {
	all      *pflag.FlagSet
	url      string
	election string
	request  storeRequest
	group    groupFlags
	kinds    []boundKind // the group first
}

// boundKind is a kind of store with its own flags.
type boundKind struct {
	storeKind
	flags *pflag.FlagSet
	open  storeOpener
}

// newStoreFlags defines the flags of a client, or of a member, which has a name and a lease.
func newStoreFlags(member bool) *storeFlags {
	s := &storeFlags{all: pflag.NewFlagSet("", pflag.ContinueOnError)}
	s.request.log = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	group := storeKind{form: "--peers", bind: func(flags *pflag.FlagSet) storeOpener { return s.group.bind(flags, member) }}
	for _, kind := range append([]storeKind{group}, storeKinds...) {
		bound := boundKind{storeKind: kind, flags: pflag.NewFlagSet("", pflag.ContinueOnError)}
		bound.open = kind.bind(bound.flags)
		s.all.AddFlagSet(bound.flags)
		s.kinds = append(s.kinds, bound)
	}
	s.all.StringVar(&s.url, "store", "", "use the store at this `URL` instead of a group: "+storeForms())
	s.all.StringVar(&s.election, "election", "", "the `NAME` of the job (\"default\" in a group; required with --store)")
	if member {
		s.all.StringVar(&s.request.name, "name", "", "the `NAME` of this member (default: the host name)")
		s.all.DurationVar(&s.request.lease, "lease", 0, "how long a silent leader keeps its term (default: 3s in a group, 10s on etcd, 15s on Kubernetes)")
	}
	return s
}

// addClientFlags gives a command the flags of a client that never stands.
func addClientFlags(cmd *cobra.Command) *storeFlags {
	s := newStoreFlags(false)
	cmd.Flags().AddFlagSet(s.all)
	return s
}

func storeForms() string {
	var forms []string
	for _, kind := range storeKinds {
		forms = append(forms, kind.form)
	}
	return strings.Join(forms, " or ")
}

// resolve completes the command's flags from the environment, and checks them together.
func (s *storeFlags) resolve(cmd *cobra.Command) error {
	flags := cmd.Flags()
	typed := map[string]bool{}
	flags.Visit(func(flag *pflag.Flag) { typed[flag.Name] = true })
	// Naming a store on the command line overrides a variable that names another.
	var overridden []string
	if typed["peers"] || typed["store"] {
		overridden = []string{"peers", "store"}
	}
	if err := readEnvironment(flags, overridden...); err != nil {
		return err
	}
	chosen, err := s.kind()
	if err != nil {
		return err
	}
	for _, kind := range s.kinds {
		kind.flags.VisitAll(func(flag *pflag.Flag) {
			if typed[flag.Name] && chosen.flags.Lookup(flag.Name) == nil {
				err = usagef("--%s applies only with %s, not with %s", flag.Name, kind.form, chosen.form)
			}
		})
	}
	return cmp.Or(err, s.resolveElection())
}

func (s *storeFlags) resolveElection() error {
	if s.election == "" && s.url != "" {
		return usagef("--store needs --election NAME, since other jobs may share the store")
	}
	s.election = cmp.Or(s.election, defaultElection)
	if err := primus.CheckElection(s.election); err != nil {
		return usagef("--election: %v", err)
	}
	return nil
}

// kind returns the kind of store that the flags name.
func (s *storeFlags) kind() (boundKind, error) {
	switch {
	case s.url == "" && s.group.peers == "":
		return boundKind{}, usagef("say where the election is held: --peers a=HOST:PORT,b=HOST:PORT,c=HOST:PORT, or --store %s", storeForms())
	case s.url != "" && s.group.peers != "":
		return boundKind{}, usagef("give --peers or --store, not both")
	case s.url == "":
		return s.kinds[0], nil
	}
	scheme, target, found := strings.Cut(strings.TrimSpace(s.url), "://")
	for _, kind := range s.kinds[1:] {
		if found && strings.EqualFold(scheme, kind.scheme) {
			s.request.target = target
			return kind, nil
		}
	}
	return boundKind{}, usagef("--store must be %s", storeForms()) // The URL is not shown: it may hold a password.
}

func (s *storeFlags) open(ctx context.Context) (primus.Store, error) {
	kind, err := s.kind()
	if err != nil {
		return nil, err
	}
	return kind.open(ctx, s.request)
}

// connect resolves a client's flags and opens its store.
func (s *storeFlags) connect(cmd *cobra.Command) (primus.Store, error) {
	if err := s.resolve(cmd); err != nil {
		return nil, err
	}
	return s.open(cmd.Context())
}

// guardConfig is what a guard needs to open its wrapper's store. The group key travels with
// it, since its file may be a pipe, or be replaced for a rotation.
type guardConfig struct {
	Flags map[string][]byte
	Key   []byte
}

// forGuard describes the store that has been opened.
func (s *storeFlags) forGuard() ([]byte, error) {
	config := guardConfig{Flags: map[string][]byte{}, Key: s.group.keyText}
	s.all.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			config.Flags[flag.Name] = []byte(flag.Value.String())
		}
	})
	return json.Marshal(config)
}

// openForGuard opens, as a client, the store that forGuard described.
func openForGuard(ctx context.Context, text []byte) (primus.Store, error) {
	var config guardConfig
	if err := json.Unmarshal(text, &config); err != nil {
		return nil, err
	}
	s := newStoreFlags(true)
	for name, value := range config.Flags {
		if err := s.all.Set(name, string(value)); err != nil {
			return nil, fmt.Errorf("--%s: %w", name, err)
		}
	}
	// The wrapper already tells of every outage.
	s.request.name, s.request.log, s.group.keyText = "", slog.New(slog.DiscardHandler), config.Key
	return s.open(ctx)
}
