package link

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	unicodetext "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	keyPrefix  = "primus-key-"
	keyVersion = 1
	// A rotation needs two keys at a time.
	maxKeys = 16
)

// Key is a list of group secrets. Its holder proves the first and accepts any, so three
// rolling restarts rotate a secret: add the new one, move it to the top, remove the old.
// The zero Key holds none.
type Key struct {
	// A pointer, which fmt prints as an address even where it cannot call String.
	list *[]secret
}

type secret [32]byte

// Base32 survives a change of letter case, and keeps a line short enough not to be wrapped.
func keyEncoding() *base32.Encoding { return base32.StdEncoding.WithPadding(base32.NoPadding) }

// NewKey returns a key of one random secret.
func NewKey() Key {
	var s secret
	rand.Read(s[:])
	return Key{&[]secret{s}}
}

// IsZero reports whether the key holds no secret.
func (k Key) IsZero() bool { return k.list == nil }

func (k Key) secrets() []secret {
	if k.IsZero() {
		return nil
	}
	return *k.list
}

// String returns the fingerprints of the secrets, which are safe to log.
func (k Key) String() string {
	var prints []string
	for _, s := range k.secrets() {
		prints = append(prints, s.fingerprint())
	}
	return strings.Join(prints, ",")
}

func (s secret) fingerprint() string {
	return fmt.Sprintf("%.4x", sha256.Sum256(append([]byte("primus fingerprint "), s[:]...)))
}

// Bytes returns the text of a key file, secrets included.
func (k Key) Bytes() []byte {
	var text []byte
	for _, s := range k.secrets() {
		text = fmt.Appendf(text, "# Primus group key %s. Keep it secret.\n%s%d:%s\n",
			s.fingerprint(), keyPrefix, keyVersion, keyEncoding().EncodeToString(s[:]))
	}
	return text
}

// ParseKey reads the text of a key file. Its errors never quote the text.
func ParseKey(text []byte) (Key, error) {
	text, _, err := transform.Bytes(unicodetext.BOMOverride(transform.Nop), text)
	if err != nil {
		return Key{}, err
	}
	var list []secret
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsFuncSeq(line, isSeparator) {
			s, err := parseSecret(word)
			if err != nil {
				return Key{}, fmt.Errorf("line %d: %w", i+1, err)
			}
			if !slices.Contains(list, s) {
				list = append(list, s)
			}
			if len(list) > maxKeys {
				return Key{}, fmt.Errorf("line %d: more than %d keys; remove those no longer in use", i+1, maxKeys)
			}
		}
	}
	if len(list) == 0 {
		return Key{}, errors.New("it holds no key; 'primus keygen' makes one")
	}
	return Key{&list}, nil
}

// isSeparator is true of what people put, and editors leave, between the items of a list:
// spaces, invisible marks, commas, semicolons and quotes.
func isSeparator(r rune) bool {
	return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Quotation_Mark) || r == ',' || r == ';'
}

func parseSecret(word string) (secret, error) {
	rest, isKey := strings.CutPrefix(strings.ToLower(word), keyPrefix)
	number, digits, _ := strings.Cut(rest, ":")
	version, err := strconv.Atoi(number)
	if !isKey || err != nil || version < 1 {
		return secret{}, fmt.Errorf("not a key, which begins with \"%s%d:\"; begin a comment with #", keyPrefix, keyVersion)
	}
	if version > keyVersion {
		return secret{}, fmt.Errorf("the key has format version %d and this build reads %d; upgrade Primus", version, keyVersion)
	}
	raw, err := keyEncoding().DecodeString(strings.ToUpper(digits))
	if want := keyEncoding().EncodedLen(len(secret{})); err != nil || len(digits) != want || len(raw) != len(secret{}) {
		return secret{}, fmt.Errorf("the key is damaged: it needs %d of the characters A-Z and 2-7 after the colon; copy it again", want)
	}
	return secret(raw), nil
}
