// Command primus keeps exactly one machine doing a job, and simulates, checks and draws
// leader elections. Run "primus --help" for its commands.
package main

import (
	"os"

	"github.com/primus-election/primus/cmd/primus/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
