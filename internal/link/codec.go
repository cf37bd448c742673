package link

import (
	"fmt"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// A Go string may hold any bytes, and must arrive as it was sent.
var decoder = sync.OnceValue(func() cbor.DecMode {
	mode, err := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err != nil {
		panic("link: the options of the decoder are invalid: " + err.Error())
	}
	return mode
})

// Encode returns plain data as CBOR, for a frame or a hello.
func Encode(value any) []byte {
	data, err := cbor.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("link: a %T is not plain data: %v", value, err))
	}
	return data
}

// Decode is the reverse of [Encode]. Its error wraps [ErrMalformed].
func Decode(data []byte, value any) error {
	if err := decoder().Unmarshal(data, value); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return nil
}
