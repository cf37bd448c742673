package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/internal/link"
)

func init() { register(keygenCommand) }

func keygenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "keygen [FILE]",
		GroupID: leadershipCommands,
		Short:   "Write a new group key",
		Long: `Write a new group key to FILE, which only its owner can read. Copy that file to every
member. An existing file is never overwritten.

Without FILE the key goes where the other commands look for it by default. With "-" it
goes to standard output, for a secret store or to add it to a key file.`,
		Example: `  primus keygen
  primus keygen /etc/primus/group.key
  primus keygen - >> /etc/primus/group.key`,
		Args: cobra.MaximumNArgs(1),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := link.DefaultKeyFile()
		if len(args) == 1 {
			path, err = args[0], nil
		}
		switch {
		case err != nil:
			return usage(err)
		case path == "":
			return usagef("the name of the key file is empty; leave it out for the default")
		case path == "-" && *asJSON:
			return usagef("--json reports a written file; name one in place of \"-\"")
		case path == "-":
			_, err := cmd.OutOrStdout().Write(link.NewKey().Bytes())
			return err
		}
		return writeKey(cmd, path, *asJSON)
	}
	return cmd
}

func writeKey(cmd *cobra.Command, path string, asJSON bool) error {
	key := link.NewKey()
	switch err := link.WriteKey(path, key); {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s already exists and is left as it is; name another file", printable(path))
	case err != nil:
		return fmt.Errorf("writing %s: %w", printable(path), err)
	case asJSON:
		return printJSON(cmd, map[string]string{"file": path, "fingerprint": key.String()})
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote key %s to %s\nCopy this file to every member, and keep its mode 600.\n", key, printable(path))
	return err
}
