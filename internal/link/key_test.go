package link

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func sampleKey(t testing.TB) string {
	text, err := os.ReadFile("testdata/v1.key")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	clean := sampleKey(t)
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return text
	}
	for name, text := range map[string]string{
		"version 1":     clean,
		"CRLF":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":           "\ufeff" + clean,
		"joined BOMs":   "\ufeff" + clean + "\ufeff" + clean,
		"UTF-16 LE":     utf16(unicode.LittleEndian),
		"UTF-16 BE":     utf16(unicode.BigEndian),
		"Latin-1 note":  "# cl\xe9\n" + clean,
		"lower case":    strings.ToLower(clean),
		"upper case":    strings.ToUpper(clean),
		"padded":        strings.ReplaceAll(clean, "\n", " \u00a0\n\n\t"),
		"quoted":        strings.NewReplacer("primus-", `"primus-`, "\n", "\"\n").Replace(clean),
		"no final line": strings.TrimSpace(clean),
		"appended to":   strings.TrimSpace(clean) + clean,
	} {
		if key, err := ParseKey([]byte(text)); err != nil || key.String() != "601e00bb,f3f287cf" {
			t.Errorf("%s: got %v, %v", name, key, err)
		}
	}
}

func TestBadKeysNameTheCause(t *testing.T) {
	digits := strings.Repeat("B", 51) + "A"
	var many []byte
	for range maxKeys + 1 {
		many = append(many, NewKey().Bytes()...)
	}
	for text, want := range map[string]string{
		"":                                 "holds no key",
		"# only a note":                    "holds no key",
		"\n" + digits:                      "line 2: not a key",
		"primus-key-2:" + digits:           "format version 2",
		"primus-key-1:" + digits[1:]:       "damaged",
		"primus-key-1:" + digits + "A":     "damaged",
		"primus-key-1:" + digits[1:] + "0": "damaged",
		string(many):                       "more than 16 keys",
	} {
		_, err := ParseKey([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "BBBB") {
			t.Errorf("%.70q: got %v, want %q and no secret", text, err, want)
		}
	}
}

func TestPrintingAKeyShowsNoSecret(t *testing.T) {
	key := Key{&[]secret{{171, 171, 171}}}
	text := fmt.Sprintf("%v %#v %+v %x", key, key, struct{ hidden Key }{key}, key)
	if strings.Contains(text, "171 171") || strings.Contains(text, "0xab,") || strings.Contains(text, "ababab") {
		t.Fatal(text)
	}
}

func TestKeyFileMustBePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	path := filepath.Join(t.TempDir(), "key")
	if _, err := ReadKey(path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("a missing file: %v", err)
	}
	if err := WriteKey(path, NewKey()); err != nil {
		t.Fatal(err)
	}
	for mode, private := range map[fs.FileMode]bool{0o600: true, 0o400: true, 0o640: false, 0o604: false, 0o602: false} {
		if err := os.Chmod(path, mode); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadKey(path); (err == nil) != private || err != nil && !strings.Contains(err.Error(), "chmod 600") {
			t.Errorf("mode %o: %v", mode, err)
		}
	}
}

func TestDefaultKey(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	remote := Peers{"a": "127.0.0.1:1", "b": "host-b.invalid:1"}
	if _, err := DefaultKey(remote); err == nil || !strings.Contains(err.Error(), "primus keygen") {
		t.Fatalf("with a remote peer: %v", err)
	}
	var racers sync.WaitGroup
	keys := make([]Key, 8)
	for i := range keys {
		racers.Go(func() { keys[i], _ = DefaultKey(Peers{"a": "localhost:1", "b": "[::1]:1"}) })
	}
	racers.Wait()
	want, err := DefaultKey(remote)
	for _, key := range keys {
		if err != nil || key.String() != want.String() {
			t.Fatalf("racing members read %v, and the file holds %v, %v", keys, want, err)
		}
	}
}

func FuzzParseKey(f *testing.F) {
	f.Add([]byte(sampleKey(f)))
	f.Add([]byte("\xff\xfep\x00"))
	f.Fuzz(func(t *testing.T, text []byte) {
		key, err := ParseKey(text)
		if err != nil {
			return
		}
		if again, err := ParseKey(key.Bytes()); err != nil || !bytes.Equal(again.Bytes(), key.Bytes()) {
			t.Fatalf("%v became %v, %v", key, again, err)
		}
	})
}
