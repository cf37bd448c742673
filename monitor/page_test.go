package monitor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/testenv/browser"
	"github.com/primus-election/primus/monitor"
	"github.com/primus-election/primus/primustest"
)

func TestPageFollowsTheLeader(t *testing.T) {
	const name, advertised = "R&D <b>lab</b>", "<img src=x>"
	page := browser.NewPage(browser.ForTest(t), t)
	cluster := primustest.NewCluster(time.Hour)
	status := http.StripPrefix("/primus", monitor.New(t.Context(), cluster.Join("witness"), "job"))
	var silent atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !silent.Load() {
			status.ServeHTTP(w, r)
		}
	}))
	defer server.Close()

	page.Do(chromedp.Navigate(server.URL + "/primus/"))
	page.Shows("#leader", "nobody")
	page.Shows("#self", "As seen by witness")
	for _, member := range []string{name, "b"} {
		grant, err := cluster.Join(member).Campaign(t.Context(), "job", primus.Candidate{Advertise: advertised})
		if err != nil {
			t.Fatal(err)
		}
		page.Shows("#leader", member)
		page.Shows("#token", fmt.Sprint(cluster.Leader("job").Token))
		page.Shows("#advertise", advertised)
		page.Shows("#members .leader", member)
		if err := grant.Release(t.Context(), false); err != nil {
			t.Fatal(err)
		}
	}
	page.Shows("#changes", name)
	silent.Store(true)
	page.Shows("#problem", "out of date")
}
