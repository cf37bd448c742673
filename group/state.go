package group

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/primus-election/primus/internal/lease"
)

// stateFolder is a voter's folder, locked for as long as the voter runs.
type stateFolder struct {
	lock   *flock.Flock
	file   string
	record lease.Record // as found at the start
}

func openState(c *Config) (_ *stateFolder, err error) {
	dir := c.StateDir
	if dir == "" {
		if dir, err = defaultStateDir(c.Name, c.Peers[c.Name]); err != nil {
			return nil, err
		}
	}
	if dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the state folder: %w; name another, with --state on the command line", err)
	}
	// The file is named for the voter, since another's record says nothing of this one's grants.
	f := &stateFolder{lock: flock.New(filepath.Join(dir, "lock")), file: filepath.Join(dir, fileName(c.Name)+".state")}
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("locking the state folder %s: %w", dir, err)
	case !locked:
		return nil, fmt.Errorf("the state folder %s is locked: another process is running there, perhaps as %q already; each member needs a name of its own, and each further job on these hosts ports of its own", dir, c.Name)
	}
	if f.record, err = readRecord(f.file); err != nil {
		f.close()
		return nil, fmt.Errorf("the state file %s: %w; to start afresh, check that this host's clock is right and delete the file", f.file, err)
	}
	return f, nil
}

// readRecord returns the zero record only if there is no file at all.
func readRecord(path string) (lease.Record, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return lease.Record{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return lease.Record{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 4096))
	if err != nil {
		return lease.Record{}, err
	}
	return lease.ParseRecord(data)
}

// save replaces the record durably, or leaves the old one whole.
func (f *stateFolder) save(record []byte) error {
	// The folder may have been deleted under a running voter, who still knows all it held.
	if err := os.MkdirAll(filepath.Dir(f.file), 0o700); err != nil {
		return err
	}
	return replaceFile(f.file, record)
}

func (f *stateFolder) close() { _ = f.lock.Unlock() }

func defaultStateDir(name, address string) (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", wrong("there is no default place for the state (%w); name a folder for it, with --state on the command line", err)
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "primus", fileName(name+"@"+address)), nil
}

// fileName returns a name that is safe on every file system, and differs for each text.
func fileName(text string) string {
	readable := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '@' || r == '-' {
			return r
		}
		return '_'
	}, strings.ToLower(text))
	return fmt.Sprintf("%.64s-%.4x", readable, sha256.Sum256([]byte(text)))
}
