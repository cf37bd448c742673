package election

import "github.com/primus-election/primus/protocol"

// Step is one event at one node. A list of them fixes a run completely, so the checker
// reports a violation in steps, and the simulator replays them.
type Step struct {
	Node int `json:"node"`
	// Port is where a message arrives, waking the node first if it sleeps. NoPort is an
	// initiator waking by itself.
	Port protocol.Port `json:"port"`
	// Overtakes is how many older messages on that link the message passes.
	Overtakes int `json:"overtakes,omitempty"`
	// Draws holds the answers to the step's calls of [protocol.Out.Draw].
	Draws []int `json:"draws,omitempty"`
}
