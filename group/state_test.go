package group_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
)

func (c *cluster) stateFile(name string) string {
	c.Helper()
	files := must(filepath.Glob(filepath.Join(c.dir, name, "*.state")))
	if len(files) != 1 {
		c.Fatalf("the state files are %v", files)
	}
	return files[0]
}

// win returns the token of one short term of the member a.
func (c *cluster) win() int64 {
	grant := must(c.members["a"].Campaign(c.bounded(), job, primus.Candidate{}))
	c.record(grant.Term())
	if err := grant.Release(c.bounded(), false); err != nil {
		c.Fatal(err)
	}
	return grant.Term().Token()
}

func TestTokensRiseAcrossRestartsAndWipes(t *testing.T) {
	c := start(t, "a")
	for range 3000 { // Several blocks of reserved tokens.
		c.win()
	}
	c.restart("a", func(*group.Config) {})
	c.win()
	c.restart("a", func(config *group.Config) { _ = os.RemoveAll(config.StateDir) })
	c.win()
}

// The sample's ceiling is far above the wall clock, so only reading it gives such a token.
func TestAVersion1FolderOpens(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "a")
	if err := os.CopyFS(filepath.Join(c.dir, "a"), os.DirFS("testdata/state-v1")); err != nil {
		t.Fatal(err)
	}
	c.joinAll()
	if token := c.win(); token != 5_000_000_000_000_001 {
		t.Errorf("the token is %d", token)
	}
}

func TestADamagedStateIsNeverTakenAsEmpty(t *testing.T) {
	c := start(t, "a")
	c.members["a"].Close()
	file := c.stateFile("a")
	good := must(os.ReadFile(file))
	flipped := bytes.Clone(good)
	flipped[len(good)/2] ^= 1
	for text, want := range map[string]string{
		"":                             "damaged",
		string(good[:len(good)-1]):     "damaged",
		string(flipped):                "damaged",
		strings.Repeat("\x00", 100000): "damaged",
		strings.Replace(string(good), "primus-state\x01", "primus-state\x02", 1): "version 2",
	} {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := group.Join(t.Context(), c.config("a")); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
		if string(must(os.ReadFile(file))) != text {
			t.Errorf("%.40q was overwritten", text)
		}
	}
}

func TestTheFolderIsLocked(t *testing.T) {
	c := newCluster(t, "a")
	c.join(c.config("a"))
	if _, err := group.Join(t.Context(), c.config("a")); err == nil || !strings.Contains(err.Error(), "is locked") {
		t.Fatal(err)
	}
}

func TestAVoterThatCannotSaveGrantsNothingUntilItCan(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "a")
	a := c.join(c.config("a"))
	// A folder in the file's place fails every write, as a full disk does, even for root.
	obstacle := filepath.Join(c.dir, "a", must(os.ReadDir("testdata/state-v1"))[0].Name())
	if err := os.MkdirAll(filepath.Join(obstacle, "full"), 0o700); err != nil {
		t.Fatal(err)
	}
	c.stand("a")
	c.eventually("Ready names the cause", func() bool { err := a.Ready(); return err != nil && strings.Contains(err.Error(), obstacle) })
	select {
	case <-c.begun:
		t.Fatal("a term began with a token that is not on disk")
	case <-time.After(lease / 2):
	}
	if err := os.RemoveAll(obstacle); err != nil {
		t.Fatal(err)
	}
	c.next()
	if left := must(os.ReadDir(filepath.Dir(obstacle))); len(left) != 2 {
		t.Errorf("failed writes have left %v", left)
	}
}
