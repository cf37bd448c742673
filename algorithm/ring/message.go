package ring

import "github.com/primus-election/primus/protocol"

// Kind says what a message is for.
type Kind uint8

// The kinds of message.
const (
	Token   Kind = iota // an ID that travels on until a node stops it
	Probe               // an ID that is sent both ways to meet its rivals
	Reply               // the probe has met no better ID
	OK                  // this neighbour has seen nothing better than the ID
	Elected             // the announcement
)

// String returns the name of the constant.
func (k Kind) String() string { return [...]string{"Token", "Probe", "Reply", "OK", "Elected"}[k] }

// onward returns the port on which a message keeps its direction.
func onward(from protocol.Port) protocol.Port { return 1 - from }

// sendBothWays sends a message to both neighbours.
func sendBothWays[M any](m M, out *protocol.Out[M]) {
	out.Send(0, m)
	out.Send(1, m)
}

// announce gives this node's verdict, and sends the news to a neighbour.
func announce[M any](leader protocol.ID, to protocol.Port, news M, out *protocol.Out[M]) {
	out.Decide(leader)
	out.Announce(to, news)
}
