package monitor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/monitor"
	"github.com/primus-election/primus/primustest"
)

func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	store := primustest.NewCluster(time.Minute).Join("a")

	status := monitor.New(ctx, store, "scheduler")
	mux := http.NewServeMux()
	mux.Handle("/primus/", http.StripPrefix("/primus", status))

	probe := func() {
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/primus/leader", nil))
		fmt.Println(response.Code)
	}
	probe()
	err := primus.Run(ctx, store, "scheduler", func(_ context.Context, term primus.Term) error {
		status.Lead(term)
		probe()
		return nil
	})
	probe()
	fmt.Println(err)
	// Output:
	// 503
	// 200
	// 503
	// <nil>
}
