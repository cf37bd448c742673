package plain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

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

func (d describer) fields(v reflect.Value) []Field {
	fields := []Field{}
	for field, part := range v.Fields() {
		part = reflect.NewAt(field.Type, part.Addr().UnsafePointer()).Elem()
		switch {
		case !counts(field):
		case field.Anonymous && part.Kind() == reflect.Struct:
			fields = append(fields, d.fields(part)...)
		default:
			fields = append(fields, Field{field.Name, d.text(part)})
		}
	}
	return fields
}

func (d describer) text(v reflect.Value) string {
	kind := v.Kind()
	if (kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array) && v.Len() > maxEntries {
		return fmt.Sprint(v.Len(), " entries")
	}
	var parts []string
	switch kind {
	case reflect.Invalid:
		return "nil"
	case reflect.Struct:
		for _, field := range d.fields(addressable(v)) {
			switch field.Value {
			case "false", "[]", "{}", `""`:
			case "true":
				parts = append(parts, field.Name)
			default:
				parts = append(parts, field.Name+": "+field.Value)
			}
		}
	case reflect.Map:
		for k, element := range v.Seq2() {
			parts = append(parts, d.text(k)+": "+d.text(element))
		}
		slices.SortFunc(parts, func(a, b string) int { // Shorter keys first, so 9 precedes 10.
			return cmp.Or(cmp.Compare(strings.Index(a, ": "), strings.Index(b, ": ")), cmp.Compare(a, b))
		})
	case reflect.Slice, reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, d.text(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return d.scalar(v)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (d describer) scalar(v reflect.Value) string {
	switch value := v.Interface().(type) {
	case protocol.ID:
		if value == protocol.NoID {
			return "none"
		}
		return fmt.Sprint(d(value))
	case protocol.Port:
		if value == protocol.NoPort {
			return "none"
		}
	case string:
		return strconv.Quote(value)
	}
	return fmt.Sprint(v.Interface())
}
