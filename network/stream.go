package network

import (
	"fmt"
	"time"

	"github.com/primus-election/primus/internal/link"
)

const (
	// packetSize is the size after which items go in another frame.
	packetSize = 64 << 10
	// ackEvery is how many items may be taken before a packet is sent only to say so.
	ackEvery = 256
)

// stream is the two numbered sequences of items between a node and one neighbour. It
// outlives connections: an item is kept until the neighbour has taken it, is sent again on
// each new connection, and is taken only once.
type stream struct {
	node    int
	process uint64 // the neighbour's, once it has been heard

	conn  *link.Conn
	since time.Time // when conn became nil
	cause error     // why it is nil, if known
	left  bool      // the neighbour has finished

	kept    []item
	first   uint64 // the number of kept[0]
	written int    // how many of kept went out on conn
	taken   uint64
	told    uint64 // the value of taken that the neighbour was last told
	urgent  bool   // a packet is due, even an empty one
}

// attach continues the stream on a new connection.
func (s *stream) attach(conn *link.Conn) {
	s.conn, s.written, s.urgent = conn, 0, true
}

// flush sends what is new.
func (s *stream) flush() {
	for s.conn != nil && (s.urgent || s.written < len(s.kept) || s.taken-s.told >= ackEvery) {
		s.write()
	}
}

func (s *stream) write() {
	end := s.written
	for size := 0; end < len(s.kept) && size < packetSize; end++ {
		size += 8 + len(s.kept[end].Body)
	}
	s.conn.Send(link.Encode(packet{Taken: s.taken, First: s.first + uint64(s.written), Items: s.kept[s.written:end]}))
	s.written, s.told, s.urgent = end, s.taken, false
}

// take returns the items of a packet that have not been taken before.
func (s *stream) take(p packet) ([]item, error) {
	if p.First > s.taken || p.Taken > s.first+uint64(len(s.kept)) {
		return nil, fmt.Errorf("%w: a gap in the numbers of the messages", link.ErrMalformed)
	}
	if p.Taken > s.first {
		done := int(p.Taken - s.first)
		s.kept, s.first, s.written = s.kept[done:], p.Taken, max(s.written-done, 0)
	}
	fresh := p.Items[min(s.taken-p.First, uint64(len(p.Items))):]
	s.taken += uint64(len(fresh))
	return fresh, nil
}

// push adds an item, which leaves at the next flush.
func (s *stream) push(it item) error {
	if limit := link.MaxFrame - 2*packetSize; len(it.Body) > limit {
		return fmt.Errorf("a message of %d bytes is above the limit of %d", len(it.Body), limit)
	}
	s.kept = append(s.kept, it)
	return nil
}
