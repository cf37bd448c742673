package graphfile

// roll is a builder for formats that declare their nodes. It catches a node declared twice
// and a link to a node that never is, either of which would give another network than the
// author meant. A file that declares no node at all is a plain list of links.
type roll struct {
	*builder
	// mentions holds where each node first appeared in a link, or declared once it has been.
	mentions []int
	any      bool
	// line turns such a place into a line number.
	line func(place int) int
}

const declared = -1

func (r *roll) declare(name string, place int) (int32, error) {
	node := r.node(name)
	if int(node) < len(r.mentions) && r.mentions[node] == declared {
		return 0, errorAt(r.line(place), "a second node has the id %s", excerpt(name))
	}
	r.mentions = padded(r.mentions, len(r.Names), declared)
	r.mentions[node], r.any = declared, true
	return node, nil
}

func (r *roll) join(from, to string, place int) {
	r.link(from, to)
	r.mentions = padded(r.mentions, len(r.Names), place)
}

func (r *roll) checkEnds() error {
	for node, place := range r.mentions {
		if r.any && place != declared {
			return errorAt(r.line(place), "a link ends at %s, but no node has that id", excerpt(r.Names[node]))
		}
	}
	return nil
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
