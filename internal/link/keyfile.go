package link

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const maxKeyFile = 64 << 10

// ReadKey reads a key file, and refuses one that other users can read or change.
func ReadKey(path string) (Key, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Key{}, fmt.Errorf("key file %s: %w; copy it from another member, or make the group's first with 'primus keygen %[1]s'", path, fs.ErrNotExist)
	}
	if err != nil {
		return Key{}, fmt.Errorf("key file: %w", err)
	}
	defer file.Close()
	key, err := readKey(file)
	if err != nil {
		return Key{}, fmt.Errorf("key file %s: %w", path, err)
	}
	return key, nil
}

func readKey(file *os.File) (Key, error) {
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFile+1))
	if err != nil {
		return Key{}, err
	}
	if len(text) > maxKeyFile {
		return Key{}, fmt.Errorf("it is larger than %d KiB, so it is no key file", maxKeyFile>>10)
	}
	info, err := file.Stat()
	if err != nil {
		return Key{}, err
	}
	if info.Mode().IsRegular() && exposed(info) {
		return Key{}, fmt.Errorf("other users can read or change it (mode %04o); run 'chmod 600 %s'", info.Mode().Perm(), file.Name())
	}
	return ParseKey(text)
}

// WriteKey writes a new key file that only its owner can read. If the file exists it is
// left alone, and the error wraps [fs.ErrExist].
func WriteKey(path string, key Key) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".key-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(key.Bytes())
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// A link never replaces a file and never shows half of one, so members that race to
	// make the key all read the winner's.
	return os.Link(draft.Name(), path)
}

// DefaultKeyFile returns where the key is kept when no file is named.
func DefaultKeyFile() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no default place for the key (%w); name a key file, with --key-file or as the argument of keygen", err)
	}
	return filepath.Join(dir, "primus", "group.key"), nil
}

// DefaultKey reads the key at [DefaultKeyFile]. If there is none and every peer is on
// loopback, it makes one. Elsewhere that would give each host a key of its own.
func DefaultKey(peers Peers) (Key, error) {
	path, err := DefaultKeyFile()
	if err != nil {
		return Key{}, err
	}
	key, err := ReadKey(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	for _, address := range peers {
		if !isLoopback(address) {
			return Key{}, fmt.Errorf("no group key at %s: run 'primus keygen' on one host, and copy that file to the same place on the others", path)
		}
	}
	if err := WriteKey(path, NewKey()); err != nil && !errors.Is(err, fs.ErrExist) {
		return Key{}, fmt.Errorf("making a group key: %w", err)
	}
	return ReadKey(path)
}
