package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// Limits on one request to the lab.
const (
	maxFileBytes    = 16 << 20
	maxRequestBytes = 2 * maxFileBytes // The file is in base64, and choices come on top.
	maxWorkTime     = 10 * time.Second
	maxWorkBytes    = 1 << 30
	// maxWorking is how many requests are worked on at once. The others wait.
	maxWorking = 2
)

// Lab is the server of the lab's page. It listens on loopback only, answers no other site's
// pages, opens no file, and keeps nothing from one request to the next.
type Lab struct {
	listener net.Listener
	working  chan struct{}
	workTime time.Duration
}

// Listen opens the lab on a port of 127.0.0.1, or on a free one if the port is 0.
func Listen(port int) (*Lab, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Lab{listener, make(chan struct{}, maxWorking), maxWorkTime}, nil
}

// URL returns the address of the page.
func (l *Lab) URL() string { return "http://" + l.listener.Addr().String() + "/" }

// Serve answers until ctx ends, and then closes the port.
func (l *Lab) Serve(ctx context.Context) error {
	defer l.listener.Close()
	html, err := labPage()
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "lab.html", time.Time{}, bytes.NewReader(html))
	})
	mux.Handle("POST /run", answer(l, showRun))
	mux.Handle("POST /replay", answer(l, saveRun))
	mux.Handle("POST /check", answer(l, checkRun))
	mux.Handle("POST /leadership", answer(l, showGroup))
	server := &http.Server{Handler: guard(mux), ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(l.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard turns away what another site's page sends, and requests under another name, which
// is how they arrive when a site points its own name at loopback.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		switch origin := r.Header.Get("Origin"); {
		case !isLoopback(r.Host):
			http.Error(w, "the lab answers only as localhost or 127.0.0.1", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "the lab answers only its own page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isLoopback takes any port, since a tunnel may bring the lab to another.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// answer turns a function into a handler of JSON. Its error is a refusal, which the page
// shows: an answer like any other, and no failure of HTTP.
func answer[Request any](l *Lab, work func(context.Context, Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var result any
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&request)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			err = errLargeFile
		}
		if err == nil {
			result, err = l.work(r.Context(), func(ctx context.Context) (any, error) { return work(ctx, request) })
		}
		if err != nil {
			result = map[string]string{"refusal": err.Error()}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // It fails only if the page has left.
	})
}

// work does a job in its turn, and within the limit of time.
func (l *Lab) work(ctx context.Context, job func(context.Context) (any, error)) (result any, err error) {
	select {
	case l.working <- struct{}{}:
		defer func() { <-l.working }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// An algorithm is free to panic on a network that it was not made for.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the run broke down: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeoutCause(ctx, l.workTime,
		fmt.Errorf("the run takes longer than the lab's limit of %v; try a smaller network, or 'primus sim'", l.workTime))
	defer cancel()
	return job(ctx)
}
