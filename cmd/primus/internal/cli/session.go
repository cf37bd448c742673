package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/logqueue"
	"github.com/primus-election/primus/monitor"
	"github.com/primus-election/primus/supervise"
)

// memberFlags are what the commands that take part in an election share.
type memberFlags struct {
	*storeFlags
	http, logLevel, logFormat string
	logQueue                  *logqueue.Writer
}

func addMemberFlags(cmd *cobra.Command) *memberFlags {
	m := &memberFlags{storeFlags: newStoreFlags(true)}
	flags := cmd.Flags()
	flags.AddFlagSet(m.all)
	flags.StringVar(&m.http, "http", "", "serve a status page, /leader, /status, /events, /metrics and /healthz at this `ADDRESS`")
	flags.StringVar(&m.logLevel, "log-level", "info", "the least `LEVEL` to log: debug, info, warn or error")
	flags.StringVar(&m.logFormat, "log-format", "text", "the `FORMAT` of the log: text or json")
	return m
}

// session is a member that has joined, with its HTTP server and its reports to systemd.
type session struct {
	store primus.Store
	// onTerm tells the HTTP server, if there is one, of a term that was won.
	onTerm func(primus.Term)
	close  func()
}

// join starts a member from resolved flags. All that can fail on this host is tried before
// it joins, so that a bad start disturbs no other member.
func (m *memberFlags) join(cmd *cobra.Command) (s session, err error) {
	if err := m.completeRequest(cmd); err != nil {
		return s, err
	}
	listener, err := m.listenHTTP()
	if err != nil {
		return s, err
	}
	if s.store, err = m.open(cmd.Context()); err != nil {
		return s, err
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	s.close = func() {
		cancel()
		s.store.Close()
		m.logQueue.Flush()
	}
	m.request.log.Info("started", "name", s.store.Name(), "election", m.election, "lease", s.store.Lease())
	go supervise.NotifySystemd(ctx, s.store)
	if listener != nil {
		server := monitor.New(ctx, s.store, m.election)
		s.onTerm = server.Lead
		m.request.log.Info("serving HTTP", "url", "http://"+listener.Addr().String())
		go func() {
			if err := server.Serve(listener); err != nil {
				m.request.log.Error("the HTTP server stopped", "cause", err)
			}
		}()
	}
	return s, nil
}

func (m *memberFlags) completeRequest(cmd *cobra.Command) (err error) {
	if m.all.Changed("lease") && m.request.lease <= 0 {
		return usagef("--lease must be above zero, such as 3s, not %v", m.request.lease)
	}
	if m.request.name == "" {
		if m.request.name, err = os.Hostname(); err != nil {
			return usagef("give --name, since the host name is unknown: %w", err)
		}
	}
	return m.openLog(cmd)
}

// openLog makes a log that cannot stop the member, whether its reader stalls or dies.
func (m *memberFlags) openLog(cmd *cobra.Command) error {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // If it were ignored, the job would inherit that.
	m.logQueue = logqueue.New(cmd.ErrOrStderr())
	var level slog.Level
	if level.UnmarshalText([]byte(m.logLevel)) != nil {
		return usagef("--log-level must be debug, info, warn or error, not %q", m.logLevel)
	}
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(m.logFormat) {
	case "text":
		m.request.log = slog.New(slog.NewTextHandler(m.logQueue, options))
	case "json":
		m.request.log = slog.New(slog.NewJSONHandler(m.logQueue, options))
	default:
		return usagef("--log-format must be text or json, not %q", m.logFormat)
	}
	slog.SetDefault(m.request.log) // For the HTTP server.
	return nil
}

func (m *memberFlags) listenHTTP() (net.Listener, error) {
	if m.http == "" {
		return nil, nil
	}
	if _, _, err := net.SplitHostPort(m.http); err != nil {
		return nil, usagef("--http must be HOST:PORT or :PORT, such as 127.0.0.1:8080, not %q", m.http)
	}
	listener, err := net.Listen("tcp", m.http)
	if err != nil {
		return nil, fmt.Errorf("--http: %w", err)
	}
	return listener, nil
}
