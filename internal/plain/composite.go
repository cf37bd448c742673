package plain

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"
)

func (c compiler) compileStruct(p *plan, t reflect.Type, path string) error {
	type part struct {
		*plan
		offset uintptr
	}
	var parts, deep []part
	for field := range t.Fields() {
		if !counts(field) {
			continue
		}
		inner, err := c.compile(field.Type, path+"."+field.Name)
		if err != nil {
			return err
		}
		if field.Type.Size() == 0 {
			continue // Its address may lie outside the struct.
		}
		parts = append(parts, part{inner, field.Offset})
		if !inner.flat {
			deep = append(deep, part{inner, field.Offset})
		}
	}
	p.flat = len(deep) == 0
	p.encode = func(key []byte, at unsafe.Pointer) []byte {
		for _, part := range parts {
			key = part.encode(key, unsafe.Add(at, part.offset))
		}
		return key
	}
	p.detach = func(at unsafe.Pointer) {
		for _, part := range deep {
			part.detach(unsafe.Add(at, part.offset))
		}
	}
	return nil
}

// row is a run of elements in memory: an array, or the inside of a slice.
type row struct {
	element *plan
	size    uintptr
}

func (r row) encode(key []byte, first unsafe.Pointer, length int) []byte {
	for i := range uintptr(length) {
		key = r.element.encode(key, unsafe.Add(first, i*r.size))
	}
	return key
}

func (r row) detach(first unsafe.Pointer, length int) {
	if r.element.flat {
		return
	}
	for i := range uintptr(length) {
		r.element.detach(unsafe.Add(first, i*r.size))
	}
}

func (c compiler) compileArray(p *plan, t reflect.Type, path string) error {
	element, err := c.compile(t.Elem(), path+"[i]")
	if err != nil {
		return err
	}
	elements, length := row{element, t.Elem().Size()}, t.Len()
	p.flat = element.flat
	p.encode = func(key []byte, at unsafe.Pointer) []byte { return elements.encode(key, at, length) }
	p.detach = func(at unsafe.Pointer) { elements.detach(at, length) }
	return nil
}

// sliceHeader is how the runtime lays out a slice of any type.
type sliceHeader struct {
	first            unsafe.Pointer
	length, capacity int
}

func (c compiler) compileSlice(p *plan, t reflect.Type, path string) error {
	element, err := c.compile(t.Elem(), path+"[i]")
	if err != nil {
		return err
	}
	elements := row{element, t.Elem().Size()}
	p.encode = func(key []byte, at unsafe.Pointer) []byte {
		slice := (*sliceHeader)(at)
		return elements.encode(binary.AppendUvarint(key, uint64(slice.length)), slice.first, slice.length)
	}
	p.detach = func(at unsafe.Pointer) {
		// Growing a slice that has no room moves it, in one allocation.
		slice := (*sliceHeader)(at)
		if slice.capacity = slice.length; slice.length > 0 {
			reflect.NewAt(t, at).Elem().Grow(1)
			elements.detach(slice.first, slice.length)
		}
	}
	return nil
}

func (c compiler) compileMap(p *plan, t reflect.Type, path string) error {
	index, err := c.compile(t.Key(), "the key of "+path)
	if err != nil {
		return err
	}
	element, err := c.compile(t.Elem(), path+"[key]")
	if err != nil {
		return err
	}
	p.encode = func(key []byte, at unsafe.Pointer) []byte {
		m := reflect.NewAt(t, at).Elem()
		if m.IsNil() {
			return append(key, 0)
		}
		key = binary.AppendUvarint(key, uint64(m.Len())+1)
		start, entries := len(key), make([][]byte, 0, m.Len())
		eachEntry(m, func(k, v reflect.Value) {
			from := len(key)
			key = element.encode(index.encode(key, k.Addr().UnsafePointer()), v.Addr().UnsafePointer())
			entries = append(entries, key[from:])
		})
		slices.SortFunc(entries, bytes.Compare)
		return append(key[:start], bytes.Join(entries, nil)...)
	}
	p.detach = func(at unsafe.Pointer) {
		m := reflect.NewAt(t, at).Elem()
		if m.IsNil() {
			return
		}
		fresh := reflect.MakeMapWithSize(t, m.Len())
		eachEntry(m, func(k, v reflect.Value) {
			if !element.flat {
				element.detach(v.Addr().UnsafePointer())
			}
			fresh.SetMapIndex(k, v)
		})
		m.Set(fresh)
	}
	return nil
}

// eachEntry visits addressable copies of a map's keys and values.
func eachEntry(m reflect.Value, visit func(k, v reflect.Value)) {
	if m.Len() == 0 {
		return
	}
	k, v := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
	for entry := m.MapRange(); entry.Next(); {
		k.SetIterKey(entry)
		v.SetIterValue(entry)
		visit(k, v)
	}
}
