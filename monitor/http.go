package monitor

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"github.com/primus-election/primus/internal/proc"
)

// Limits on clients. Streams get only a share of the connections, so that open browser
// tabs cannot starve a load balancer's probe.
const (
	maxConnections = 1024
	streamsShare   = 4 // one in this many
	maxHeaderBytes = 64 << 10
	clientTimeout  = 10 * time.Second
	// keepAlive is how often an idle stream gets a comment, for the sake of proxies.
	keepAlive = 15 * time.Second
)

// Serve answers on a listener, with limits on the number and slowness of clients, until
// the monitor's context ends. It closes the listener.
func (m *Monitor) Serve(listener net.Listener) error {
	server := &http.Server{
		Handler:        m,
		ReadTimeout:    clientTimeout,
		WriteTimeout:   clientTimeout,
		MaxHeaderBytes: maxHeaderBytes,
	}
	go func() {
		<-m.ctx.Done()
		server.Close()
	}()
	if err := server.Serve(netutil.LimitListener(listener, proc.StrangersShare(maxConnections))); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// ServeHTTP answers at the root. Use [http.StripPrefix] to serve under another path.
func (m *Monitor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	m.mux.ServeHTTP(w, r)
}

func (m *Monitor) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /leader", m.serveLeader)
	mux.HandleFunc("OPTIONS /leader", m.serveLeader) // HAProxy probes with OPTIONS by default.
	mux.HandleFunc("GET /status", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, m.report()) })
	mux.HandleFunc("GET /events", m.serveEvents)
	mux.Handle("GET /metrics", m.metricsHandler())
	mux.HandleFunc("GET /healthz", m.serveHealth)
	routePage(mux)
	return mux
}

func (m *Monitor) serveLeader(w http.ResponseWriter, _ *http.Request) {
	now := m.snapshot()
	status := http.StatusServiceUnavailable
	if now.remaining > 0 {
		status = http.StatusOK
	}
	writeJSON(w, status, now.leader)
}

func (m *Monitor) serveHealth(w http.ResponseWriter, _ *http.Request) {
	if err := m.store.Ready(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// serveEvents sends the leader as it stands, and then every change.
func (m *Monitor) serveEvents(w http.ResponseWriter, r *http.Request) {
	select {
	case m.streams <- struct{}{}:
		defer func() { <-m.streams }()
	default:
		http.Error(w, fmt.Sprintf("%d event streams are open, which is the limit", cap(m.streams)), http.StatusTooManyRequests)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream := http.NewResponseController(w)
	for sent := max(0, m.snapshot().seen-1); r.Method != http.MethodHead; {
		changes, seen, changed := m.changesAfter(sent)
		sent = seen
		_ = stream.SetWriteDeadline(time.Now().Add(clientTimeout)) // Not every writer has deadlines.
		for _, change := range changes {
			data, _ := json.Marshal(change)
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
		if len(changes) == 0 {
			fmt.Fprint(w, ":\n\n")
		}
		if stream.Flush() != nil {
			return
		}
		_ = stream.SetWriteDeadline(time.Time{})
		select {
		case <-changed:
		case <-time.After(keepAlive):
		case <-r.Context().Done():
			return
		case <-m.ctx.Done():
			return
		}
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // It fails only if the client has left.
}
