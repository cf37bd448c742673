package catalogue

import "slices"

// Wording returns the function that writes this run's messages as [Run.Replay] does.
func (r *Run) Wording() func(body any) string {
	return narrator{&r.Setup, slices.Contains(r.Setup.IDs, 0)}.message
}
