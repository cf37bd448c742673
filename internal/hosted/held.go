package hosted

import (
	"maps"
	"sync"

	"github.com/primus-election/primus"
)

// held is the terms that a store has won, by their receipts. One that the store releases by its
// receipt must end before the request leaves, since a successor may hear of it first.
type held struct {
	mu     sync.Mutex
	grants map[string]*primus.Grant
	live   int // at the last sweep
}

// add sweeps out the terms that are over whenever the number has doubled.
func (h *held) add(grant *primus.Grant) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.grants) > 2*h.live {
		maps.DeleteFunc(h.grants, func(_ string, g *primus.Grant) bool { return !g.Term().Valid() })
		h.live = len(h.grants)
	}
	h.grants[string(grant.Term().Receipt())] = grant
}

func (h *held) end(receipt []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if grant := h.grants[string(receipt)]; grant != nil {
		grant.Lose("it was released by its receipt")
	}
}
