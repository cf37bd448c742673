package graphfile

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// attributes gathers a node's label and position, under whichever names a file has them.
type attributes struct {
	label        string
	globe, plane Point
}

func newAttributes() attributes { return attributes{globe: nowhere(), plane: nowhere()} }

// set takes one attribute, with its key in lower case.
func (a *attributes) set(key, value string) {
	switch key {
	case "label":
		a.label = cmp.Or(value, a.label)
	case "name":
		a.label = cmp.Or(a.label, value)
	case "longitude", "lon", "long", "lng":
		a.globe.X = coordinate(value)
	case "latitude", "lat":
		a.globe.Y = coordinate(value)
	case "x":
		a.plane.X = coordinate(value)
	case "y":
		a.plane.Y = coordinate(value)
	case "pos", "position", "coordinates":
		parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("()[],;! \t\r\n", r) })
		if len(parts) >= 2 {
			a.plane = Point{coordinate(parts[0]), coordinate(parts[1])}
		}
	}
}

// text returns the label. Bytes of another encoding spoil only their own letters.
func (a *attributes) text() string { return strings.ToValidUTF8(strings.TrimSpace(a.label), "\uFFFD") }

// position prefers the place on the globe to the one in a drawing.
func (a *attributes) position() Point {
	if a.globe.Known() {
		return a.globe
	}
	return a.plane
}

// coordinate returns a finite number, or NaN: a place that cannot be read is no reason to
// refuse a network.
func coordinate(text string) float64 {
	value, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	if err != nil || math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}
