package link

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// MaxFrame is the most bytes that one frame carries.
const MaxFrame = 4 << 20

// version is that of the wire protocol, the messages of its services included.
const version = 1

// A frame is one byte of kind, three of length, and a body.
const headerSize = 4

type kind byte

const (
	kindHello kind = iota + 1
	kindData
	kindPing
	kindPong
	kindFarewell
)

// keptBuffer is the largest buffer that a connection keeps between frames.
const keptBuffer = 64 << 10

func appendFrame(buffer []byte, k kind, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(buffer, uint32(k)<<24|uint32(len(body))), body...)
}

// readFrame reads one frame, into buffer if it fits.
func readFrame(r io.Reader, buffer []byte) (kind, []byte, error) {
	header := slices.Grow(buffer[:0], headerSize)[:headerSize]
	if _, err := io.ReadFull(r, header); err != nil {
		return 0, nil, err
	}
	k, size := kind(header[0]), int(binary.BigEndian.Uint32(header)&(1<<24-1))
	if k < kindHello || k > kindFarewell {
		return 0, nil, fmt.Errorf("%w: a frame of unknown kind %d", ErrMalformed, k)
	}
	if size > MaxFrame {
		return 0, nil, fmt.Errorf("%w: a frame of %d bytes, where the limit is %d", ErrMalformed, size, MaxFrame)
	}
	body := slices.Grow(header[:0], size)[:size]
	_, err := io.ReadFull(r, body)
	return k, body, err
}

// greeting begins a hello. Its form is the same in every version.
func greeting(service string) []byte { return fmt.Appendf(nil, "primus %s %d\n", service, version) }

// cutGreeting checks the peer's greeting, and returns what follows it.
func cutGreeting(hello []byte, service string) ([]byte, error) {
	line, rest, _ := bytes.Cut(hello, []byte("\n"))
	words := strings.SplitN(string(line), " ", 3)
	switch {
	case len(words) != 3 || words[0] != "primus":
		return nil, fmt.Errorf("%w: no greeting", ErrMalformed)
	case words[1] != service:
		return nil, fmt.Errorf("the peer serves %.20q, not %q; check the address", words[1], service)
	case words[2] != strconv.Itoa(version):
		return nil, fmt.Errorf("the peer speaks version %.8q of the wire protocol and this build speaks %d; upgrade the older one", words[2], version)
	}
	return rest, nil
}
