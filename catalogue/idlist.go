package catalogue

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// decoded returns text as UTF-8 without a byte-order mark.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
}

// readIDList reads exactly count whole numbers, typed in a row, saved as a column or written
// as a JSON array. Comments start with '#'. Lines of words above the first number are a
// heading; the count shows whether that guess was right.
func readIDList(r io.Reader, count int) ([]protocol.ID, error) {
	limit := 1<<20 + 64*count
	text, err := io.ReadAll(io.LimitReader(decoded(r), int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(text) > limit {
		return nil, fmt.Errorf("the list is longer than the limit of %d bytes for %d nodes", limit, count)
	}
	var ids []protocol.ID
	var heading error
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
	for i, line := range lines {
		longer, err := appendIDs(ids, line)
		if err != nil && len(lines) > 1 {
			err = fmt.Errorf("line %d: %w", i+1, err)
		}
		switch {
		case err == nil:
			ids = longer
		case len(ids) > 0:
			return nil, err
		case len(longer) > 0:
			heading = err // A line that begins with a number is more likely mistyped than a title.
		default:
			heading = cmp.Or(heading, err)
		}
	}
	switch {
	case len(ids) == count:
		return ids, nil
	case heading == nil:
		return nil, fmt.Errorf("there are %d IDs for %d nodes; give one whole number for each", len(ids), count)
	}
	return nil, fmt.Errorf("there are %d IDs for %d nodes, and %w; give the IDs alone, without other columns", len(ids), count, heading)
}

func appendIDs(ids []protocol.ID, line string) ([]protocol.ID, error) {
	line, _, _ = strings.Cut(line, "#")
	for field := range strings.FieldsFuncSeq(line, separatesIDs) {
		whole, fraction, _ := strings.Cut(field, ".")
		id, err := strconv.ParseInt(whole, 10, 64)
		// Spreadsheets write 7 as 7.0 or 7.00, but 7.000 may mean seven thousand.
		if err != nil || !strings.HasPrefix("00", fraction) || id > int64(election.MaxID) || id < -int64(election.MaxID) {
			return ids, fmt.Errorf("%.40q is no whole number within ±%d", field, election.MaxID)
		}
		ids = append(ids, protocol.ID(id))
	}
	return ids, nil
}

func separatesIDs(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"'[]`, r) }
