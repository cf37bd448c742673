package graphfile

import "strings"

func readTable(b *builder, text, _ string) error {
	line := 0
	for row := range strings.Lines(text) {
		line++
		switch cells := strings.Fields(row); {
		case len(cells) == 0 || cells[0][0] == '#':
		case len(cells) == 1:
			return errorAt(line, "%s is one name, but a link has two ends", excerpt(cells[0]))
		default:
			b.link(cells[0], cells[1])
		}
	}
	return nil
}
