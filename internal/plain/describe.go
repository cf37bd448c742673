package plain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/primus-election/primus/protocol"
)

// maxEntries is the most entries of a slice or map that a description lists. Of a longer
// one it gives the length, without reading it.
const maxEntries = 32

// Field is one part of a state or a message, as text.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Fields describes each field of a struct, or of a pointer to one, with those of embedded
// structs in their place. Any other value is one field named "value". Each [protocol.ID]
// goes through translate, and a number or string with a String method is shown by it.
func Fields(value any, translate func(protocol.ID) protocol.ID) []Field {
	v := addressable(reflect.Indirect(reflect.ValueOf(value)))
	if v.Kind() != reflect.Struct {
		return []Field{{"value", describer(translate).text(v)}}
	}
	return describer(translate).fields(v)
}

// Text describes a value in one line, as in Probe{ID: 3, Last}. It shows a true field by
// its name alone, and leaves out false ones and empty slices, maps and strings.
func Text(value any, translate func(protocol.ID) protocol.ID) string {
	v := addressable(reflect.Indirect(reflect.ValueOf(value)))
	if v.Kind() != reflect.Struct {
		return describer(translate).text(v)
	}
	name, _, _ := strings.Cut(v.Type().Name(), "[")
	return name + describer(translate).text(v)
}

type describer func(protocol.ID) protocol.ID

// addressable returns v or a copy of it whose unexported fields can be read.
func addressable(v reflect.Value) reflect.Value {
	if !v.IsValid() || v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// shown is a field that a description includes.
type shown struct {
	name  string
	index []int
}

// shownFields holds a []shown for each struct type, since a recording describes a state after
// every step and reflection is slow to list fields.
var shownFields sync.Map

func shownOf(t reflect.Type) []shown {
	if known, ok := shownFields.Load(t); ok {
		return known.([]shown)
	}
	var fields []shown
	for field := range t.Fields() {
		switch {
		case !counts(field):
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			for _, inner := range shownOf(field.Type) {
				fields = append(fields, shown{inner.name, slices.Concat(field.Index, inner.index)})
			}
		default:
			fields = append(fields, shown{field.Name, field.Index})
		}
	}
	shownFields.Store(t, fields)
	return fields
}

// in returns the field of an addressable struct, readable even if it is unexported.
func (f shown) in(v reflect.Value) reflect.Value {
	part := v.FieldByIndex(f.index)
	if part.CanInterface() {
		return part
	}
	return reflect.NewAt(part.Type(), part.Addr().UnsafePointer()).Elem()
}

func (d describer) fields(v reflect.Value) []Field {
	all := shownOf(v.Type())
	fields, text := make([]Field, len(all)), make([]byte, 0, 128)
	for i, field := range all {
		text = d.appendValue(text[:0], field.in(v))
		fields[i] = Field{field.name, string(text)}
	}
	return fields
}

func (d describer) text(v reflect.Value) string { return string(d.appendValue(nil, v)) }

func (d describer) appendValue(text []byte, v reflect.Value) []byte {
	kind := v.Kind()
	if (kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array) && v.Len() > maxEntries {
		return fmt.Append(text, v.Len(), " entries")
	}
	switch kind {
	case reflect.Invalid:
		return append(text, "nil"...)
	case reflect.Struct:
		return d.appendStruct(text, addressable(v))
	case reflect.Map:
		return d.appendMap(text, v)
	case reflect.Slice, reflect.Array:
		text = append(text, '[')
		for i := range v.Len() {
			if i > 0 {
				text = append(text, ", "...)
			}
			text = d.appendValue(text, v.Index(i))
		}
		return append(text, ']')
	}
	return d.appendScalar(text, v)
}

func (d describer) appendStruct(text []byte, v reflect.Value) []byte {
	text = append(text, '{')
	empty := len(text)
	for _, field := range shownOf(v.Type()) {
		without := len(text)
		if without > empty {
			text = append(text, ", "...)
		}
		text = append(text, field.name...)
		named := len(text)
		text = d.appendValue(append(text, ": "...), field.in(v))
		switch string(text[named+len(": "):]) {
		case "false", "[]", "{}", `""`:
			text = text[:without]
		case "true":
			text = text[:named]
		}
	}
	return append(text, '}')
}

func (d describer) appendMap(text []byte, v reflect.Value) []byte {
	var parts []string
	for key, element := range v.Seq2() {
		parts = append(parts, d.text(key)+": "+d.text(element))
	}
	slices.SortFunc(parts, func(a, b string) int { // Shorter keys first, so 9 precedes 10.
		return cmp.Or(cmp.Compare(strings.Index(a, ": "), strings.Index(b, ": ")), cmp.Compare(a, b))
	})
	return append(text, "{"+strings.Join(parts, ", ")+"}"...)
}

func (d describer) appendScalar(text []byte, v reflect.Value) []byte {
	switch t := v.Type(); {
	case t == reflect.TypeFor[protocol.ID]() && protocol.ID(v.Int()) == protocol.NoID,
		t == reflect.TypeFor[protocol.Port]() && protocol.Port(v.Int()) == protocol.NoPort:
		return append(text, "none"...)
	case t == reflect.TypeFor[protocol.ID]():
		return strconv.AppendInt(text, int64(d(protocol.ID(v.Int()))), 10)
	case t == reflect.TypeFor[string]():
		return strconv.AppendQuote(text, v.String())
	case t == reflect.TypeFor[bool]():
		return strconv.AppendBool(text, v.Bool())
	case v.CanInt() && t.NumMethod() == 0:
		return strconv.AppendInt(text, v.Int(), 10)
	}
	return fmt.Append(text, v.Interface())
}
