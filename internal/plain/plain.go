// Package plain copies, encodes and describes plain data: numbers, booleans, strings, and
// arrays, slices, maps and structs of these, unexported fields included.
//
// A field tagged `primus:"const"` may be of any type. A copy shares it, and encodings and
// descriptions leave it out.
//
// Only values count, not how they lie in memory: a nil slice equals an empty one, and two
// slices that overlap no longer do in a copy. A nil map differs from an empty one, since
// only one of them can be written to.
package plain

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// Codec copies and encodes values of one plain type. It is safe for concurrent use.
type Codec[T any] struct{ plan *plan }

var plans sync.Map // reflect.Type to *plan

// For returns the codec of a type, or an error that names the part of it that is not plain.
func For[T any]() (Codec[T], error) {
	t := reflect.TypeFor[T]()
	if known, ok := plans.Load(t); ok {
		return Codec[T]{known.(*plan)}, nil
	}
	p, err := compiler{}.compile(t, t.String())
	if err != nil {
		return Codec[T]{}, err
	}
	plans.Store(t, p)
	return Codec[T]{p}, nil
}

// Copy makes dst a copy of src that shares nothing with it but constants and strings.
func (c Codec[T]) Copy(dst, src *T) {
	*dst = *src
	if !c.plan.flat {
		c.plan.detach(unsafe.Pointer(dst))
	}
}

// Append appends the encoding of a value. Two values have the same encoding exactly if
// they are equal, and no encoding begins with another, so they can be strung together.
func (c Codec[T]) Append(key []byte, value *T) []byte {
	return c.plan.encode(key, unsafe.Pointer(value))
}

// plan is what reflection found out about one type.
type plan struct {
	encode func(key []byte, at unsafe.Pointer) []byte
	// detach turns a shallow copy into a deep one. A flat type needs none.
	detach func(at unsafe.Pointer)
	flat   bool
}

// compiler holds the plans begun so far, so that a type may contain itself.
type compiler map[reflect.Type]*plan

func (c compiler) compile(t reflect.Type, path string) (*plan, error) {
	if p := c[t]; p != nil {
		return p, nil
	}
	p := &plan{encode: scalarEncoder(t)}
	c[t] = p
	switch kind := t.Kind(); {
	case p.encode != nil:
		p.flat = true
		return p, nil
	case kind == reflect.Struct:
		return p, c.compileStruct(p, t, path)
	case kind == reflect.Array:
		return p, c.compileArray(p, t, path)
	case kind == reflect.Slice:
		return p, c.compileSlice(p, t, path)
	case kind == reflect.Map:
		return p, c.compileMap(p, t, path)
	}
	return nil, fmt.Errorf("%s has the type %s, which is not plain data: use numbers, booleans, strings, "+
		"and arrays, slices, maps and structs of these, or tag a field that never changes `primus:\"const\"`", path, t)
}

// counts reports whether a field is part of its struct's value.
func counts(field reflect.StructField) bool {
	return field.Name != "_" && field.Tag.Get("primus") != "const"
}
