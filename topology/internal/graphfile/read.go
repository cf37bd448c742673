package graphfile

import (
	"bytes"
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

func tooLarge(limit int64) error {
	return fmt.Errorf("the file is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

// ReadAll reads to the end, unless that lies beyond limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

// Read decodes a file of at most limit bytes. Columns names the end columns of a table, or
// is empty.
func Read(name string, data []byte, columns string, limit int64) (*Graph, error) {
	text, err := decode(data, limit)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	b := newBuilder(len(text))
	switch format := detect(name, text); {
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
func decode(data []byte, limit int64) (string, error) {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		packed, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = ReadAll(packed, limit)
		}
		if err != nil {
			return "", fmt.Errorf("unpacking: %w", err)
		}
	}
	if int64(len(data)) > limit {
		return "", tooLarge(limit)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("the file is not text in UTF-8; save a workbook as CSV, and unpack an archive")
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n"), nil
}
