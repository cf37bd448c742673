package visit

import (
	"context"

	"github.com/chromedp/chromedp"
)

const firstPicture = `performance.getEntriesByName('first picture')[0].startTime`

// FirstPicture returns the milliseconds from the start of navigation to the frame after the
// first drawing.
func FirstPicture(tab context.Context) (float64, error) {
	return chromedp.Run(tab, chromedp.Evaluate[float64](firstPicture))
}

// Scrubbing is how the page kept up with its slider.
type Scrubbing struct {
	// Rate is in frames a second. Slowest is the longest frame and Load the first picture, in milliseconds.
	Rate, Slowest, Load float64
	Messages            string
}

// Scrub drags the slider from one end to the other, and counts the frames that showed a new step.
func Scrub(tab context.Context) (Scrubbing, error) {
	return chromedp.Run(tab, chromedp.Evaluate[Scrubbing](scrub, chromedp.EvalAwaitPromise))
}

const scrub = `(async () => {
	const [slider, caption, count] = ['scrub', 'position', 'count'].map((id) => document.getElementById(id));
	const moves = 240, shown = new Set(), start = performance.now();
	let last = start, slowest = 0;
	for (let move = 1; move <= moves; move++) {
		slider.value = Math.round(slider.max * move / moves);
		slider.dispatchEvent(new Event('input'));
		await new Promise(requestAnimationFrame);
		shown.add(caption.textContent);
		slowest = Math.max(slowest, performance.now() - last);
		last = performance.now();
	}
	return {Rate: shown.size * 1000 / (last - start), Slowest: slowest, Messages: count.textContent, Load: ` + firstPicture + `};
})()`
