// Command manual writes the man pages and the shell completions for a release into a folder.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/primus-election/primus/cmd/primus/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual FOLDER")
	}
	dir, root := os.Args[1], cli.Root()
	root.DisableAutoGenTag = true
	err := errors.Join(
		os.MkdirAll(dir, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Primus", Manual: "Primus Manual"}, dir),
		root.GenBashCompletionFileV2(filepath.Join(dir, "primus.bash"), true),
		root.GenZshCompletionFile(filepath.Join(dir, "primus.zsh")),
		root.GenFishCompletionFile(filepath.Join(dir, "primus.fish"), true),
	)
	if err != nil {
		log.Fatal(err)
	}
}
