// Package group grants leadership among processes that talk to each other, with no server.
//
// Promised: all that package primus promises; a leader within about one lease of the last
// fault, once a majority of the voters and a candidate are connected, directly or through
// other members; and no link that is not authenticated and encrypted.
//
// Not promised: a leader without a majority, so two voters tolerate no failure and three
// tolerate one; or anything against a holder of the key who lies.
//
// The caller's duties:
//
//  1. Give every member the same key and the same peers, and each a name of its own.
//  2. Keep a voter's state folder between runs, and never put an old copy back. To delete
//     it is safe while the host's wall clock is right.
//  3. Change the voters one at a time, and wait for [Member.Ready] between restarts.
package group

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/link"
)

// ErrRefused is wrapped by the error of a member that stopped because it would have made two
// leaders possible: its name is in use, or its voters differ too much from the group's.
var ErrRefused = errors.New("turned away")

// Member is one process of a group. It votes and relays from [Join] until Close, whether or
// not it stands in any election, so a witness needs nothing more.
type Member struct{ *store }

// Client is a process that has no name in the group. It can observe, ask for the status or
// a handover, and release a dead process's term. It cannot stand.
type Client struct{ *store }

var _, _ primus.Store = (*Member)(nil), (*Client)(nil)

// Join starts a member. It does not wait for the others, nor for the lease that a starting
// voter lets pass before it votes: Ready tells how far it is. The member outlives ctx.
func Join(ctx context.Context, config Config) (_ *Member, err error) {
	var folder *stateFolder
	defer func() {
		if err != nil && config.Listener != nil {
			config.Listener.Close()
		}
		if err != nil && folder != nil {
			folder.close()
		}
	}()
	if err := cmp.Or(ctx.Err(), config.completeShared(), config.completeMember()); err != nil {
		return nil, err
	}
	endpoint, err := config.newEndpoint()
	if err != nil {
		return nil, err
	}
	if !config.NoVote {
		if folder, err = openState(&config); err != nil {
			return nil, err
		}
		if config.Listener, err = config.listen(); err != nil {
			return nil, err
		}
	}
	s, err := newStore(config, endpoint, folder)
	if err != nil {
		return nil, err
	}
	if len(config.Peers) == 2 {
		config.Logger.Warn("two voters tolerate no failure: while either is down, nobody leads; add a third as a witness")
	}
	s.connect()
	return &Member{s}, nil
}

func (c *Config) listen() (net.Listener, error) {
	if c.Listener != nil {
		return c.Listener, nil
	}
	return link.Listen(cmp.Or(c.Listen, c.Peers[c.Name]))
}

// Done returns a channel that is closed once the member has stopped, because it was closed
// or turned away.
func (m *Member) Done() <-chan struct{} { return m.ctx.Done() }

// Err returns nil until Done is closed, and then [primus.ErrClosed] or an error that wraps
// [ErrRefused].
func (m *Member) Err() error { return context.Cause(m.ctx) }

// Connect prepares a client from the config's Peers, Key, Lease and Logger. It opens no
// connection until the client is first used.
func Connect(config Config) (*Client, error) {
	config = Config{Peers: config.Peers, Key: config.Key, Lease: config.Lease, Logger: config.Logger}
	if err := config.completeShared(); err != nil {
		return nil, err
	}
	endpoint, err := config.newEndpoint()
	if err != nil {
		return nil, err
	}
	s, err := newStore(config, endpoint, nil)
	if err != nil {
		return nil, err
	}
	return &Client{s}, nil
}

// Campaign returns an error that wraps [errors.ErrUnsupported].
func (*Client) Campaign(context.Context, string, primus.Candidate) (*primus.Grant, error) {
	return nil, fmt.Errorf("%w: a client cannot stand; join the group instead", errors.ErrUnsupported)
}
