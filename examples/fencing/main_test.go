//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/primus-election/primus/internal/rig"
	"github.com/primus-election/primus/internal/testenv/servers"
)

func TestMain(m *testing.M) {
	if os.Getenv("PRIMUS_NAME") != "" { // The rig has started this binary as a member.
		main()
		return
	}
	m.Run()
}

func TestTheDatabaseRefusesAFrozenLeader(t *testing.T) {
	if testing.Short() {
		t.Skip("takes several leases")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	url := servers.Postgres(t)
	db, err := pgx.Connect(t.Context(), url)
	check(err)
	defer db.Close(t.Context())
	schema, err := os.ReadFile("schema.sql")
	check(err)
	_, err = db.Exec(t.Context(), string(schema))
	check(err)

	r := rig.New(rig.Programs{}, t.TempDir())
	defer func() { r.Close(); t.Log(r.Output()) }()
	peers, err := rig.Peers("a", "b", "c")
	check(err)
	for _, name := range []string{"a", "b", "c"} {
		_, err := r.Start(name, os.Args[0], "-name", name, "-peers", peers, "-database", url)
		check(err)
	}
	reportAfter := func(old int64) (author string, token int64) {
		check(rig.Await("a report of a later term", func() bool {
			return db.QueryRow(t.Context(), "SELECT author, token FROM reports WHERE token > $1 ORDER BY id DESC", old).Scan(&author, &token) == nil
		}))
		return author, token
	}

	// The freeze may come just between two reports, and then there is nothing to refuse.
	author, token := reportAfter(0)
	for try := 1; !strings.Contains(r.Output(), "refused token"); try++ {
		if try > 5 {
			t.Fatal("no write was refused")
		}
		frozen, ended := r.Member(author), fmt.Sprint("term ended election=reports token=", token)
		frozen.Signal(syscall.SIGSTOP)
		author, token = reportAfter(token)
		frozen.Signal(syscall.SIGCONT)
		check(frozen.AwaitOutput(ended))
	}

	var late int
	check(db.QueryRow(t.Context(), "SELECT count(*) FROM reports a JOIN reports b ON a.id < b.id AND a.token > b.token").Scan(&late))
	if late > 0 {
		t.Error("an old leader's report was written after a newer leader's")
	}
}
