//go:build unix

package rig

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCheck(t *testing.T) {
	for name, c := range map[string]struct {
		log   string
		terms int
		ok    bool
	}{
		"in turn":                {"a 1 10 7\na 1 20 7\nb 2 30 8\na 5 40 9\n", 3, true},
		"written out of order":   {"b 2 30 8\na 1 20 7\n", 2, true},
		"an unfinished line":     {"b 2 30 8\na 1 4", 1, true},
		"interleaved":            {"a 1 10 7\nb 2 20 8\na 1 30 7\n", 2, false},
		"a falling token":        {"a 2 10 7\nb 1 20 8\n", 1, false},
		"two names, one token":   {"a 1 10 7\nb 1 20 8\n", 1, false},
		"one name, an old token": {"a 1 10 7\na 2 20 8\na 1 30 7\n", 2, false},
		"a damaged line":         {"a one 10 7\n", 0, false},
	} {
		log := Log{Path: filepath.Join(t.TempDir(), "log")}
		if err := os.WriteFile(log.Path, []byte(c.log), 0o600); err != nil {
			t.Fatal(err)
		}
		if terms, err := log.Check(); terms != c.terms || (err == nil) != c.ok {
			t.Errorf("%s: %d terms, error %v", name, terms, err)
		}
	}
}
