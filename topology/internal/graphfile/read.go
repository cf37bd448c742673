package graphfile

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errNoNodes = errors.New("the file has no nodes")

// File is a file to read.
type File struct {
	io.Reader
	Name string
	// Size is its length in bytes, or 0 if that is not known.
	Size int64
}

// Read decodes a file of at most limit bytes. Columns names the end columns of a table, or
// is empty.
func Read(file File, columns string, limit int64) (*Graph, error) {
	text, err := decode(file, limit)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	b := newBuilder(len(text))
	switch format := detect(file.Name, text); {
	case format == CSV || format == EdgeList:
		err = readTable(b, text, columns)
	case columns != "":
		err = fmt.Errorf("only a table has columns to choose, and this file is %s", format)
	case format == GraphML:
		err = readGraphML(b, text)
	case format == GML:
		err = readGML(b, text)
	case format == DOT:
		err = readDOT(b, text)
	default:
		err = readJSON(b, text)
	}
	if err != nil {
		return nil, err
	}
	return b.finish(text)
}

// decode unpacks a file and returns its text, with each line ended by a line feed alone.
func decode(file File, limit int64) (string, error) {
	tooLarge := fmt.Errorf("the file is larger than the limit of %s", humanize.IBytes(uint64(limit)))
	if file.Size > limit {
		return "", tooLarge
	}
	buffered := bufio.NewReader(file)
	source := &io.LimitedReader{R: buffered, N: limit + 1}
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" { // An error comes again with the next read.
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return "", err
		}
		source.R = unpacked
	}
	var text strings.Builder
	text.Grow(int(file.Size))
	switch _, err := io.Copy(&text, transform.NewReader(source, unicode.BOMOverride(transform.Nop))); {
	case source.N == 0:
		return "", tooLarge
	case err != nil:
		return "", err
	case strings.Contains(text.String(), "\x00"):
		return "", errors.New("the file is not text in UTF-8; save a workbook as CSV, and unpack an archive")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text.String(), "\r\n", "\n"), "\r", "\n"), nil
}
