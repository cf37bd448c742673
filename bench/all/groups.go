//go:build linux

package main

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/rig"
	"github.com/primus-election/primus/internal/testenv/browser"
)

const groupSize = 3

// members returns the names of a group at this scale, and their value for --peers.
func (s *site) members() (names []string, peers string, err error) {
	for i := range groupSize * s.scale {
		names = append(names, fmt.Sprint("m", i))
	}
	peers, err = rig.Peers(names...)
	return names, peers, err
}

// libraryGroup times a group whose members are all in this process, and all stand for one job.
func libraryGroup(s *site) error {
	names, list, err := s.members()
	if err != nil {
		return err
	}
	peers, err := group.ParsePeers(list)
	if err != nil {
		return err
	}
	var standing sync.WaitGroup
	defer standing.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), rig.Patience)
	defer cancel()
	key, quiet := group.NewKey(), slog.New(slog.DiscardHandler)
	var member *group.Member
	for _, name := range names {
		joined, err := group.Join(ctx, group.Config{Name: name, Peers: peers, Key: key, StateDir: filepath.Join(s.Dir, name), Logger: quiet})
		if err != nil {
			return err
		}
		member = joined
		standing.Go(func() {
			defer joined.Close()
			_ = primus.Run(ctx, joined, "job", idle, primus.Logger(quiet)) // If it fails, so do the handovers.
		})
	}
	if err := rig.Await("a leader", func() bool {
		status, err := member.Status(ctx, "job")
		return err == nil && status.Token > 0 && member.Ready() == nil
	}); err != nil {
		return err
	}
	input := s.count(groupSize, "voters")
	s.time(goAPI, "win and release a new election", input, whole(func(seed uint64) error {
		return primus.Run(ctx, member, fmt.Sprint("job-", seed), func(context.Context, primus.Term) error { return nil }, primus.Logger(quiet))
	}))
	s.time(goAPI, "status", input, whole(func(uint64) error { return only(member.Status(ctx, "job")) }))
	s.time(goAPI, "handover", input, whole(func(uint64) error { return only(member.Handover(ctx, "job", "")) }))
	return nil
}

func idle(ctx context.Context, _ primus.Term) error {
	<-ctx.Done()
	return nil
}

// processGroup times a group of "primus run" processes, through the commands that ask it and
// through the --http of its leader.
func processGroup(s *site) error {
	peers, addresses, err := s.startProcesses()
	if err != nil {
		return err
	}
	first, err := s.Log.After(rig.Line{})
	if err != nil {
		return fmt.Errorf("%w\n%s", err, s.Output())
	}
	input, leader := s.count(groupSize, "voters"), "http://"+addresses[first.Name]
	for _, path := range []string{"/leader", "/healthz", "/status", "/metrics"} {
		s.time(overHTTP, "`GET "+path+"`", input, whole(func(uint64) error { return get(leader + path) }))
	}
	s.time(overHTTP, "`GET /events`, first event", input, whole(func(uint64) error { return firstEvent(leader + "/events") }))
	for _, command := range []string{"status", "handover"} {
		s.time(commandLine, "`"+command+"`", input, whole(func(uint64) error { return s.primus(command, "--peers", peers) }))
	}
	if _, err := s.Log.Check(); err != nil {
		return err
	}
	return s.timeStatusPage(leader, input)
}

// startProcesses returns the value of --peers, and each member's --http by its name.
func (s *site) startProcesses() (peers string, addresses map[string]string, err error) {
	names, peers, err := s.members()
	if err != nil {
		return "", nil, err
	}
	if err := s.primus("keygen"); err != nil {
		return "", nil, err
	}
	addresses = map[string]string{}
	for _, name := range names {
		if addresses[name], err = loopback.FreeAddress(); err != nil {
			return "", nil, err
		}
		if _, err := s.Run(name, []string{"--peers", peers, "--http", addresses[name]}, s.Work("-every", "100ms")); err != nil {
			return "", nil, err
		}
	}
	return peers, addresses, nil
}

const membersShown = `(async () => {
	while (!document.querySelector('#members tr')) await new Promise(requestAnimationFrame);
	return performance.now();
})()`

func (s *site) timeStatusPage(url, input string) error {
	ctx, cancel := context.WithTimeout(context.Background(), rig.Patience)
	defer cancel()
	tab, stop, err := browser.Start(ctx)
	if err != nil {
		return err
	}
	defer stop()
	s.time(inBrowser, "status page, members shown", input, func(uint64) (time.Duration, error) {
		if err := chromedp.Do(tab, chromedp.Navigate(url)); err != nil {
			return 0, err
		}
		return milliseconds(chromedp.Run(tab, chromedp.Evaluate[float64](membersShown, chromedp.EvalAwaitPromise)))
	})
	return nil
}
