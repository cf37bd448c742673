package check

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"sync"
)

// table maps the keys of states to a few bytes each. The hash only finds a key: it is
// always compared whole. The table holds almost no pointers, so the collector does not
// scan it, and it is safe for concurrent use.
type table struct {
	seed   maphash.Seed
	shards [1 << shardBits]shard
}

// A slot holds, from the top, bits of its key's hash, a chunk's number plus one, and an
// offset in that chunk. The hash's bits also choose the slot, so growing reads no keys.
const (
	shardBits  = 6
	offsetBits = 18
	chunkBits  = 18
	placeBits  = chunkBits + offsetBits
)

type shard struct {
	sync.Mutex
	slots  []uint64
	used   int
	chunks [][]byte // entries, each a key and a value behind their lengths
}

func newTable() *table { return &table{seed: maphash.MakeSeed()} }

// lock returns a key's shard, locked, and the bits of the hash for its slot.
func (t *table) lock(key []byte) (*shard, uint64) {
	hash := maphash.Bytes(t.seed, key)
	s := &t.shards[hash%uint64(len(t.shards))]
	s.Lock()
	if s.slots == nil {
		s.slots = make([]uint64, 4)
	}
	return s, hash >> placeBits
}

// get returns the value of a key, and whether there is one.
func (t *table) get(key []byte) ([]byte, bool) {
	s, tag := t.lock(key)
	defer s.Unlock()
	slot, value := s.find(key, tag)
	return value, *slot != 0
}

// add stores a key with its value, and reports whether the key was new.
func (t *table) add(key, value []byte) bool {
	s, tag := t.lock(key)
	defer s.Unlock()
	slot, _ := s.find(key, tag)
	if *slot != 0 {
		return false
	}
	*slot = tag<<placeBits | s.write(key, value)
	if s.used++; s.used > len(s.slots)*3/4 {
		s.grow()
	}
	return true
}

// find returns a key's slot and value, or the empty slot where it belongs.
func (s *shard) find(key []byte, tag uint64) (*uint64, []byte) {
	mask := uint64(len(s.slots) - 1)
	for i := tag & mask; ; i = (i + 1) & mask {
		slot := s.slots[i]
		if slot == 0 {
			return &s.slots[i], nil
		}
		if slot>>placeBits != tag {
			continue
		}
		stored, rest := cutSized(s.chunks[slot%(1<<placeBits)>>offsetBits-1][slot%(1<<offsetBits):])
		if bytes.Equal(stored, key) {
			value, _ := cutSized(rest)
			return &s.slots[i], value
		}
	}
}

func (s *shard) write(key, value []byte) (place uint64) {
	need, last := len(key)+len(value)+2*binary.MaxVarintLen32, len(s.chunks)-1
	if last < 0 || len(s.chunks[last])+need > min(cap(s.chunks[last]), 1<<offsetBits) {
		last++
		s.chunks = append(s.chunks, make([]byte, 0, max(need, 1<<min(last+7, offsetBits))))
	}
	place = uint64(last+1)<<offsetBits | uint64(len(s.chunks[last]))
	s.chunks[last] = appendSized(appendSized(s.chunks[last], key), value)
	return place
}

func (s *shard) grow() {
	slots := make([]uint64, 2*len(s.slots))
	mask := uint64(len(slots) - 1)
	for _, slot := range s.slots {
		if slot == 0 {
			continue
		}
		i := slot >> placeBits & mask
		for slots[i] != 0 {
			i = (i + 1) & mask
		}
		slots[i] = slot
	}
	s.slots = slots
}

func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

func cutSized(from []byte) (data, rest []byte) {
	size, n := binary.Uvarint(from)
	return from[n:][:size], from[n:][size:]
}
