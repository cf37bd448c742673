package cli

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/viewer"
)

// htmlFlag adds --html to a command that has a run to show.
func htmlFlag(cmd *cobra.Command, what string) *string {
	return cmd.Flags().String("html", "", "save "+what+" as one HTML `file` that replays it in a browser")
}

func saveReplay(ctx context.Context, path string, run *catalogue.Run, trace *catalogue.Trace) error {
	return savePicture(path, func(w io.Writer) error { return viewer.WriteReplay(ctx, w, run, trace) })
}

// savePicture leaves the file alone unless the whole picture can be drawn.
func savePicture(path string, draw func(io.Writer) error) error {
	var picture bytes.Buffer
	if err := draw(&picture); err != nil {
		return err
	}
	return os.WriteFile(path, picture.Bytes(), 0o666)
}
