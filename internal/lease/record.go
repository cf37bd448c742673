package lease

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/primus-election/primus"
)

// Record is all that a voter keeps on disk.
type Record struct {
	// Ceiling is at least every token that the voter has granted to a claim.
	Ceiling int64
	// Lease is at least the length of every grant of the voter's that may still be live.
	Lease time.Duration
}

// Receipt names a term well enough for any node to release it.
type Receipt struct {
	Election string
	Term     Term
}

const (
	recordMagic   = "primus-state"
	receiptMagic  = "primus-term"
	formatVersion = 1
)

// Bytes returns the record as it is stored: "primus-state", a version byte, the ceiling, the
// lease in nanoseconds, and a CRC-32 of all that. Numbers are big-endian.
func (r Record) Bytes() []byte {
	body := binary.BigEndian.AppendUint64(nil, uint64(r.Ceiling))
	return seal(recordMagic, binary.BigEndian.AppendUint64(body, uint64(r.Lease)))
}

// ParseRecord reads what [Record.Bytes] wrote. Anything else, even nothing, is an error.
func ParseRecord(data []byte) (Record, error) {
	body, err := unseal(recordMagic, data)
	if err != nil {
		return Record{}, err
	}
	if len(body) != 16 {
		return Record{}, errDamaged
	}
	r := Record{int64(binary.BigEndian.Uint64(body)), time.Duration(binary.BigEndian.Uint64(body[8:]))}
	if !validTokens(r.Ceiling) || !validLease(r.Lease) {
		return Record{}, errDamaged
	}
	return r, nil
}

// Bytes returns the receipt in the form that other processes are given.
func (r Receipt) Bytes() []byte {
	body := binary.BigEndian.AppendUint64(r.Term.Holder[:], uint64(r.Term.Token))
	return seal(receiptMagic, append(body, r.Election...))
}

// ParseReceipt reads what [Receipt.Bytes] wrote.
func ParseReceipt(data []byte) (Receipt, error) {
	body, err := unseal(receiptMagic, data)
	if err != nil {
		return Receipt{}, err
	}
	if len(body) <= 24 || len(body) > 24+primus.MaxElectionLength {
		return Receipt{}, errDamaged
	}
	r := Receipt{string(body[24:]), Term{Incarnation(body), int64(binary.BigEndian.Uint64(body[16:]))}}
	if !validTokens(r.Term.Token) {
		return Receipt{}, errDamaged
	}
	return r, nil
}

var errDamaged = errors.New("it is damaged")

func seal(magic string, body []byte) []byte {
	data := append(append([]byte(magic), formatVersion), body...)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func unseal(magic string, data []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(rest) < 1+crc32.Size {
		return nil, fmt.Errorf("%w, or is not in the format %s", errDamaged, magic)
	}
	if rest[0] > formatVersion {
		return nil, fmt.Errorf("it has version %d, and this Primus reads only version %d", rest[0], formatVersion)
	}
	body := rest[1 : len(rest)-crc32.Size]
	if !bytes.Equal(seal(magic, body), data) {
		return nil, fmt.Errorf("%w: the checksum is wrong", errDamaged)
	}
	return body, nil
}
