package graphfile

// roll is a builder for formats that declare their nodes. It catches a link to a node that
// is never declared, and an id that two different nodes share: either would give another
// network than the author meant. A file that declares no node at all is a list of links.
type roll struct {
	*builder
	// mentions holds where each node first appeared in a link, or declared once it has been.
	mentions []int
	declares bool
	// line turns such a place into a line number.
	line func(place int) int
}

const declared = -1

// rollByOffset returns a roll whose places are offsets in text.
func rollByOffset(b *builder, text string) roll {
	return roll{builder: b, line: func(offset int) int { return lineOf(text, offset) }}
}

func (r *roll) declare(name string) int32 {
	node := r.node(name)
	r.mentions = padded(r.mentions, len(r.Names), declared)
	r.mentions[node], r.declares = declared, true
	return node
}

// define records the attributes of a declaration.
func (r *roll) define(node int32, a *attributes, place int) error {
	if int(node) < len(r.Labels) && r.Labels[node] != "" && a.text() != "" && a.text() != r.Labels[node] {
		return errorAt(r.line(place), "%s and %s both have the id %s", excerpt(r.Labels[node]), excerpt(a.text()), excerpt(r.Names[node]))
	}
	r.describe(node, a)
	return nil
}

func (r *roll) join(from, to string, place int) {
	r.link(from, to)
	r.mentions = padded(r.mentions, len(r.Names), place)
}

func (r *roll) checkEnds() error {
	for node, place := range r.mentions {
		if r.declares && place != declared {
			return r.dangling(node)
		}
	}
	return nil
}

func (r *roll) dangling(node int) error {
	return errorAt(r.line(r.mentions[node]), "a link ends at %s, but no node has that id", excerpt(r.Names[node]))
}

// dropFrames removes those of the groups that no link ends at. Such a node is only a frame
// drawn round others, and would make every grouped network a disconnected one.
func (b *builder) dropFrames(groups []int32) {
	if len(groups) == 0 {
		return
	}
	frame := make([]bool, len(b.Names))
	for _, node := range groups {
		frame[node] = true
	}
	for _, link := range b.Links {
		frame[link[0]], frame[link[1]] = false, false
	}
	numbers, next := make([]int32, len(frame)), int32(0)
	for node := range frame {
		if numbers[node] = next; !frame[node] {
			next++
		}
	}
	for i, link := range b.Links {
		b.Links[i] = [2]int32{numbers[link[0]], numbers[link[1]]}
	}
	b.Names, b.Labels, b.Positions = without(b.Names, frame), without(b.Labels, frame), without(b.Positions, frame)
}

func without[T any](values []T, dropped []bool) []T {
	kept := values[:0]
	for i, value := range values {
		if !dropped[i] {
			kept = append(kept, value)
		}
	}
	return kept
}
