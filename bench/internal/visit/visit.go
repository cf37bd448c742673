// Package visit runs the lab and a browser to look at it.
package visit

import (
	"context"

	"github.com/chromedp/chromedp"

	"github.com/primus-election/primus/internal/testenv/browser"
	"github.com/primus-election/primus/viewer"
)

// Open shows the lab at an address, the part of its URL after '#', in a new tab of 1400 by
// 900 pixels. The tab lasts until the next call.
type Open func(address string) (tab context.Context, err error)

// Lab starts both, and ends them when look returns.
func Lab(look func(Open) error) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	lab, err := viewer.Listen(0)
	if err != nil {
		return err
	}
	go lab.Serve(ctx) //nolint:errcheck // If it fails, so does the page.
	chromium, stop, err := browser.Start(ctx)
	if err != nil {
		return err
	}
	defer stop()
	closeTab := func() {}
	return look(func(address string) (tab context.Context, err error) {
		closeTab()
		tab, closeTab = chromedp.NewContext(chromium)
		return tab, chromedp.Do(tab, chromedp.EmulateViewport(1400, 900), chromedp.Navigate(lab.URL()+"#"+address), browser.Drawn())
	})
}
