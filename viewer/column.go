package viewer

import "strconv"

// column is a list of numbers whose JSON is never null.
type column []int32

func (c *column) add(value int) { *c = append(*c, int32(value)) }

// MarshalJSON writes an array.
func (c column) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 2+4*len(c)), '[')
	for i, value := range c {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(value), 10)
	}
	return append(text, ']'), nil
}
