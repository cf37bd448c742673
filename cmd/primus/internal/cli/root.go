// Package cli is the command line of Primus: flags in, text or JSON out. Each command has
// a file of its own, which registers it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// The sections of the help page, for a command's GroupID.
const (
	leadershipCommands = "leadership"
	electionCommands   = "elections"
)

// version is set by the linker in a release.
var version string

var commands []func() *cobra.Command

// register adds a command. Each command's file calls it from init.
func register(command func() *cobra.Command) { commands = append(commands, command) }

// Main runs one command line and returns its exit status.
func Main(args []string) int {
	root := Root()
	root.SetArgs(args)
	// Whatever cobra refuses before a command begins is a wrong call.
	began := false
	for _, cmd := range root.Commands() {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				began = true
				return run(cmd, args)
			}
		}
	}
	cmd, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	if !began {
		err = usagef("%s (see '%s --help')", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
	}
	exit := &exitError{status: 1, cause: err}
	errors.As(err, &exit)
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, "primus:", err)
	}
	return exit.status
}

// Root returns the tree of commands.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:   "primus",
		Short: "Keep exactly one machine doing a job, and study how that is decided",
		Example: `  primus demo
  primus run --name a --peers a=host-a:7400,b=host-b:7400,c=host-c:7400 -- ./backup.sh
  primus sim chang-roberts --topology ring:8`,
		Version:       buildVersion(),
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(
		&cobra.Group{ID: leadershipCommands, Title: "Leadership:"},
		&cobra.Group{ID: electionCommands, Title: "Elections:"},
	)
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
