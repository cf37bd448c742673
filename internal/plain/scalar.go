package plain

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// scalarEncoder returns the encoder of a type without parts, or nil for any other type.
// Floating-point numbers are compared by their bits.
func scalarEncoder(t reflect.Type) func([]byte, unsafe.Pointer) []byte {
	switch t.Kind() {
	case reflect.Int16:
		return signed[int16]
	case reflect.Int32:
		return signed[int32]
	case reflect.Int64:
		return signed[int64]
	case reflect.Int:
		return signed[int]
	case reflect.Uint16:
		return unsigned[uint16]
	case reflect.Uint32:
		return unsigned[uint32]
	case reflect.Uint64:
		return unsigned[uint64]
	case reflect.Uint:
		return unsigned[uint]
	case reflect.String:
		return text
	case reflect.Bool, reflect.Int8, reflect.Uint8, reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		size := t.Size()
		return func(key []byte, at unsafe.Pointer) []byte { return append(key, unsafe.Slice((*byte)(at), size)...) }
	}
	return nil
}

func signed[N int | int16 | int32 | int64](key []byte, at unsafe.Pointer) []byte {
	return binary.AppendVarint(key, int64(*(*N)(at)))
}

func unsigned[N uint | uint16 | uint32 | uint64](key []byte, at unsafe.Pointer) []byte {
	return binary.AppendUvarint(key, uint64(*(*N)(at)))
}

func text(key []byte, at unsafe.Pointer) []byte {
	s := *(*string)(at)
	return append(binary.AppendUvarint(key, uint64(len(s))), s...)
}
