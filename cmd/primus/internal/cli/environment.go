package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// environmentHelp ends the help of each command that calls readEnvironment.
const environmentHelp = "\n\nA flag can also be set by a variable, such as PRIMUS_KEY_FILE for --key-file."

// perCallFlags make no sense as a standing setting, so no variable sets them.
var perCallFlags = []string{"help", "json", "to"}

// readEnvironment sets each flag that was not given from its PRIMUS_* variable, except for
// those named. An empty variable counts as unset.
func readEnvironment(flags *pflag.FlagSet, except ...string) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "PRIMUS_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		// An environment file saved on Windows leaves a carriage return on each value.
		value := strings.TrimSuffix(os.Getenv(variable), "\r")
		if err != nil || value == "" || flag.Changed || slices.Contains(perCallFlags, flag.Name) || slices.Contains(except, flag.Name) {
			return
		}
		if cause := flags.Set(flag.Name, value); cause != nil {
			err = usagef("%s: %w", variable, cause)
		}
	})
	return err
}
