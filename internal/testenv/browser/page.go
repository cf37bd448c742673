package browser

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/primus-election/primus/internal/testenv"
)

// patience is how long a page may take over anything, on a machine that is very busy.
const patience = 90 * time.Second

// Page is a tab whose methods fail a test, as does any error or warning in its console.
type Page struct {
	t   *testing.T
	ctx context.Context
}

// ForTest starts a browser that ends with the test. Under -short it skips the test.
func ForTest(t *testing.T) context.Context {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser takes too long for -short")
	}
	testenv.Program(t, "chromium")
	browser, stop, err := Start(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return browser
}

// NewPage opens an empty tab of 1400 by 900 pixels.
func NewPage(browser context.Context, t *testing.T) *Page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	console := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range console {
			if err == nil && (message.IsException() || message.Type == "error" || message.Type == "warning") {
				t.Errorf("console: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		reading.Wait()
	})
	p := &Page{t, ctx}
	p.Do(chromedp.EmulateViewport(1400, 900))
	return p
}

// Do takes the actions in order.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Get(p, chromedp.Steps(actions...))
}

// Get takes an action, and returns its result.
func Get[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Get(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Text returns the text that an element shows, which is none if it is hidden.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Eval[string](p, fmt.Sprintf(`(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector(%q))`, selector))
}

// Shows waits until an element shows some text.
func (p *Page) Shows(selector, want string) {
	p.t.Helper()
	for start := time.Now(); !strings.Contains(p.Text(selector), want); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			p.t.Fatalf("%s shows %q, want %q in it", selector, p.Text(selector), want)
		}
	}
}

// Offline makes every request to a network fail.
func (p *Page) Offline() {
	p.t.Helper()
	p.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{
			MatchedNetworkConditions: []*network.Conditions{{Offline: true}},
		})
		return err
	}))
}
