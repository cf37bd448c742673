package group

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/link"
)

// DefaultLease is the lease of a [Config] that gives none.
const DefaultLease = 3 * time.Second

// ErrConfig is matched by an error that a [Config] itself is the cause of.
var ErrConfig = errors.New("wrong configuration")

// Config describes one member of a group. Only Peers is required.
type Config struct {
	// Name defaults to the host's name.
	Name string
	// Peers lists the voters. A term needs a majority of them.
	Peers Peers
	// Key defaults to [DefaultKey].
	Key Key
	// StateDir is the folder in which a voter keeps what must survive a restart. It
	// defaults to one for this name and address in the user's state folder.
	StateDir string
	// Listen defaults to the member's own entry in Peers. Listener, if set, is used
	// instead, and is closed with the member or when Join fails.
	Listen   string
	Listener net.Listener
	// NoVote joins as a candidate or observer that is not in Peers. It listens on no port
	// and keeps no state.
	NoVote bool
	// Lease is how long a silent leader keeps its term, from 50 ms to a day. A shorter
	// one replaces a lost host sooner, and is sooner lost to a pause.
	Lease time.Duration
	// Topology lists the pairs of names that may be linked. Nil allows all.
	Topology [][2]string
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

type configError struct{ error }

func (configError) Is(target error) bool { return target == ErrConfig }

func wrong(format string, args ...any) error { return configError{fmt.Errorf(format, args...)} }

// completeShared checks what members and clients both use, and fills in its defaults.
func (c *Config) completeShared() error {
	c.Peers, c.Lease, c.Logger = maps.Clone(c.Peers), cmp.Or(c.Lease, DefaultLease), cmp.Or(c.Logger, slog.Default())
	if err := link.CheckPeers(c.Peers); err != nil {
		return configError{err}
	}
	if len(c.Peers) > lease.MaxVoters {
		return wrong("%d voters are listed, and the limit is %d; let the others join without a vote", len(c.Peers), lease.MaxVoters)
	}
	if c.Lease < lease.MinLease || c.Lease > lease.MaxLease {
		return wrong("the lease %v is not between %v and %v", c.Lease, lease.MinLease, lease.MaxLease)
	}
	return nil
}

// completeMember checks the rest.
func (c *Config) completeMember() (err error) {
	if c.Name == "" {
		if c.Name, err = os.Hostname(); err != nil {
			return wrong("this member needs a name, since the host has none: %w", err)
		}
	}
	if err := link.CheckName(c.Name); err != nil {
		return configError{err}
	}
	switch _, listed := c.Peers[c.Name]; {
	case !listed && !c.NoVote:
		return wrong("the name %q is not among the peers (%s); give this member one of those names, or join with no-vote", c.Name, listNames(c.voters()))
	case listed && c.NoVote:
		return wrong("%q is among the peers, so it votes; take another name for no-vote", c.Name)
	case c.NoVote && (c.Listen != "" || c.Listener != nil):
		return wrong("a member with no-vote listens on no port; leave the address out")
	}
	if _, _, err := net.SplitHostPort(c.Listen); c.Listen != "" && err != nil {
		return wrong("cannot listen on %q; write HOST:PORT, or :PORT for every address", c.Listen)
	}
	return c.checkTopology()
}

// newEndpoint prepares the links of a member or a client.
func (c *Config) newEndpoint() (_ *link.Endpoint, err error) {
	if c.Key.IsZero() {
		if c.Key, err = DefaultKey(c.Peers); err != nil {
			return nil, err
		}
	}
	return link.New(link.Config{Service: "group", Key: c.Key, Patience: c.Lease / 2, Logger: c.Logger})
}

func listNames(names []string) string { return strings.Join(names, ", ") }

func (c *Config) voters() []string { return slices.Sorted(maps.Keys(c.Peers)) }
