package graph

import "github.com/primus-election/primus/protocol"

// WaveKind says what a message of [Echo] or [MultiFlooding] is for.
type WaveKind uint8

// The kinds of message.
const (
	WaveOut     WaveKind = iota // an ID spreads
	WaveEcho                    // all that lies beyond this link has seen it
	WaveElected                 // the announcement
)

// String returns "Wave", "Echo" or "Elected".
func (k WaveKind) String() string { return [...]string{"Wave", "Echo", "Elected"}[k] }

// spreadWave sends a message on every port but the one that it came in on.
func spreadWave[M any](m M, degree int32, from protocol.Port, out *protocol.Out[M]) {
	for port := range protocol.Port(degree) {
		if port != from {
			out.Send(port, m)
		}
	}
}
