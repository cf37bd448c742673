// Package browser drives a headless Chromium, for the tests and the benchmark of the pages.
package browser

import (
	"context"
	"os"
	"os/exec"
	"slices"

	"github.com/chromedp/chromedp"
)

// Start starts the chromium on PATH, with software rendering and no traffic of its own. The
// context is its first tab, and stop ends it.
func Start(ctx context.Context) (tab context.Context, stop func(), err error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, nil, err
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // It refuses to start as root otherwise.
	})
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	tab, closeTab := chromedp.NewContext(ctx)
	stop = func() {
		closeTab()
		stopProcess()
	}
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, err
	}
	return tab, stop, nil
}

// Drawn waits for the lab or a replay to have drawn what it was last asked for.
func Drawn() chromedp.Action[chromedp.Void] {
	return chromedp.Evaluate[chromedp.Void](`(async () => {
		const frame = () => new Promise(requestAnimationFrame);
		const waiting = () => {
			const main = document.getElementById('main');
			return main.ariaBusy === 'true' || (main.ariaBusy === null && !document.getElementById('algorithm').textContent);
		};
		do await frame(); while (waiting());
		await frame();
		await frame();
	})()`, chromedp.EvalAwaitPromise)
}
