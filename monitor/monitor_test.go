package monitor

import (
	"bufio"
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/primustest"
)

const election = "job"

func request(m *Monitor, method, path string) (int, string) {
	response := httptest.NewRecorder()
	m.ServeHTTP(response, httptest.NewRequest(method, path, nil))
	return response.Code, response.Body.String()
}

func want(t *testing.T, m *Monitor, path string, code int, texts ...string) {
	t.Helper()
	got, body := request(m, http.MethodGet, path)
	for _, text := range texts {
		if got != code || !strings.Contains(body, text) {
			t.Errorf("%s: want %d with %s, got %d:\n%s", path, code, text, got, body)
		}
	}
}

func lead(ctx context.Context, m *Monitor) {
	_ = primus.Run(ctx, m.store, m.election, func(ctx context.Context, term primus.Term) error {
		m.Lead(term)
		<-ctx.Done()
		return nil
	}, primus.Logger(slog.New(slog.DiscardHandler)))
}

// No timer fires and no news arrives here, as when a host has just woken.
func TestLeaderReadsTheTermItself(t *testing.T) {
	var now atomic.Int64
	m := New(t.Context(), primustest.NewCluster(time.Hour).Join("a"), election)
	m.Lead(primus.NewGrant(primus.GrantConfig{
		Token: 7, Lease: time.Hour, Deadline: time.Hour, Clock: func() time.Duration { return time.Duration(now.Load()) },
	}).Term())
	want(t, m, "/leader", http.StatusOK, `"leader":"a","token":7`)
	now.Store(int64(time.Hour))
	want(t, m, "/leader", http.StatusServiceUnavailable, `"leader":""`)
	want(t, m, "/metrics", http.StatusOK, `primus_leader{election="job",name="a"} 0`)
}

func TestOutageShowsEverywhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := primustest.NewCluster(time.Second).Join("a")
		m := New(t.Context(), store, election)
		go lead(t.Context(), m)
		synctest.Wait()
		want(t, m, "/healthz", http.StatusOK, "ok")
		want(t, m, "/status", http.StatusOK, `"election":"job","leader":"a"`, `"leading":true`, `"role":"leader"`, `"ready":true`)
		want(t, m, "/metrics", http.StatusOK, `primus_leader{election="job",name="a"} 1`, `primus_terms_total{election="job",name="a"} 1`)

		store.Disconnect()
		time.Sleep(2 * time.Second)
		want(t, m, "/healthz", http.StatusServiceUnavailable, "disconnected")
		want(t, m, "/status", http.StatusOK, `"leader":"",`, `"leading":false`, `"members":[]`, `"ready":false,"problem":"`)
		want(t, m, "/metrics", http.StatusOK, `primus_ready{election="job",name="a"} 0`, `primus_has_leader{election="job",name="a"} 0`)
	})
}

func TestHistoryIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(time.Second)
		m := New(t.Context(), cluster.Join("a"), election)
		go lead(t.Context(), m)
		for range 2 * maxChanges {
			synctest.Wait()
			cluster.Revoke(election)
		}
		synctest.Wait()
		changes := m.report().Changes
		if len(changes) != maxChanges || changes[maxChanges-1].Leader != cluster.Leader(election) {
			t.Errorf("%d changes, ending in %v", len(changes), changes[len(changes)-1])
		}
	})
}

type countingStore struct {
	primus.Store
	asked int
}

func (s *countingStore) Status(ctx context.Context, election string) (primus.Status, error) {
	s.asked++
	return s.Store.Status(ctx, election)
}

func TestRequestsDoNotReachTheStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &countingStore{Store: primustest.NewCluster(time.Second).Join("a")}
		m := New(t.Context(), store, election)
		for range 1000 {
			request(m, http.MethodGet, "/status")
			time.Sleep(time.Millisecond)
		}
		if store.asked != 4 {
			t.Errorf("the store was asked %d times in a second", store.asked)
		}
	})
}

func TestReadOnly(t *testing.T) {
	m := New(t.Context(), primustest.NewCluster(time.Hour).Join("a"), election)
	for _, path := range []string{"/leader", "/status", "/events", "/metrics", "/healthz"} {
		if code, _ := request(m, http.MethodPost, path); code != http.StatusMethodNotAllowed {
			t.Errorf("POST %s: %d", path, code)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	m := New(t.Context(), primustest.NewCluster(time.Hour).Join("\"a\"\n\xff"), "<b>")
	want(t, m, "/metrics", http.StatusOK, `primus_leader{election="<b>",name="\"a\"\n`+"\uFFFD\"} 0")
	want(t, m, "/status", http.StatusOK, `"election":"\u003cb\u003e"`)
}

func TestStreamsAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := New(t.Context(), primustest.NewCluster(time.Hour).Join("a"), election)
		for range cap(m.streams) {
			go request(m, http.MethodGet, "/events")
		}
		synctest.Wait()
		want(t, m, "/events", http.StatusTooManyRequests, "limit")
		want(t, m, "/healthz", http.StatusOK, "ok")
	})
}

func TestEventsOverARealConnection(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	cluster := primustest.NewCluster(time.Hour)
	m := New(ctx, cluster.Join("a"), election)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- m.Serve(listener) }()
	response, err := http.Get("http://" + listener.Addr().String() + "/events")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	go lead(ctx, m)
	var tokens []int64
	for lines := bufio.NewScanner(response.Body); len(tokens) < 3 && lines.Scan(); {
		var change Change
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok && json.Unmarshal([]byte(data), &change) == nil && change.Name == "a" {
			tokens = append(tokens, change.Token)
			cluster.Revoke(election)
		}
	}
	if len(tokens) < 3 || tokens[0] >= tokens[1] || tokens[1] >= tokens[2] {
		t.Errorf("the stream gave tokens %v", tokens)
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
}
