// Fencing is a service whose leader writes reports to PostgreSQL. A leader that is frozen
// while it prepares one wakes up believing that it still leads, and no lease can prevent
// that. So each write carries the term's token, and the database refuses one that is lower
// than the highest it has seen.
//
// Load schema.sql, and start the service three times, with the names a, b and c:
//
//	go run . -name a -database postgres://localhost/reports \
//		-peers a=127.0.0.1:7401,b=127.0.0.1:7402,c=127.0.0.1:7403
//
// Then send the leader SIGSTOP, wait for its successor's first report, and send it SIGCONT.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
)

// One statement raises the fence and writes, or does neither. The fence's row stays locked
// until it commits, so no write of an older term can land after one of a newer term. With
// several statements, a leader frozen between them would hold that lock against its successor.
const fencedInsert = `
WITH passed AS (
	INSERT INTO fence (election, token) VALUES ($1, $2)
	ON CONFLICT (election) DO UPDATE SET token = excluded.token WHERE fence.token <= excluded.token
	RETURNING token
)
INSERT INTO reports (author, token) SELECT $3, token FROM passed`

func main() {
	name := flag.String("name", "", "this member's name")
	peers := flag.String("peers", "", "the members, as a=host:port,b=host:port,c=host:port")
	database := flag.String("database", "", "the URL of the database")
	flag.Parse()
	if err := serve(*name, *peers, *database); err != nil && !errors.Is(err, context.Canceled) {
		log.Fatal(err)
	}
}

func serve(name, peerList, database string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	db, err := pgxpool.New(ctx, database)
	if err != nil {
		return err
	}
	defer db.Close()
	peers, err := group.ParsePeers(peerList)
	if err != nil {
		return err
	}
	store, err := group.Join(ctx, group.Config{Name: name, Peers: peers})
	if err != nil {
		return err
	}
	defer store.Close()

	return primus.Run(ctx, store, "reports", func(ctx context.Context, term primus.Term) error {
		for ctx.Err() == nil {
			if err := report(db, name, term); err != nil {
				log.Print(err) // Returning it would end Run, and take this voter out of the group.
			}
		}
		return nil
	})
}

// report finishes what it begins, so that an orderly stop loses no work.
func report(db *pgxpool.Pool, author string, term primus.Term) error {
	time.Sleep(200 * time.Millisecond) // Preparing a report takes a while.

	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	result, err := db.Exec(ctx, fencedInsert, term.Election(), term.Token(), author)
	switch {
	case err != nil:
		return err
	case result.RowsAffected() == 0:
		fmt.Println("the database refused token", term.Token())
	default:
		fmt.Println("wrote a report with token", term.Token())
	}
	return nil
}
