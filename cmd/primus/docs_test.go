package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/primus-election/primus/internal/testenv"
)

const repository = "../.."

// eachPage runs a subtest on the README and on each page of the manual.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	for _, path := range append(pages, filepath.Join(repository, "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, string(text))
		})
	}
}

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// The console blocks of a page run in order in one empty folder. In their output, "..."
// stands for any lines if it is alone on its line, and otherwise for any text in the line.
func TestCommandsInTheDocsPrintWhatIsShown(t *testing.T) {
	shell := testenv.Program(t, "sh")
	eachPage(t, func(t *testing.T, _, text string) {
		dir := t.TempDir()
		for _, block := range blocks(text, "console") {
			for _, example := range strings.Split("\n"+block, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(strings.ReplaceAll(example, "\\\n", " "), "\n")
				cmd := exec.Command(shell, "-c", command)
				cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
				output, _ := cmd.CombinedOutput() // Failures are shown too.
				if !outputPattern(shown).MatchString(trimLines(string(output))) {
					t.Errorf("$ %s\n%s\nbut the page shows\n%s", command, output, shown)
				}
			}
		}
	})
}

func outputPattern(shown string) *regexp.Regexp {
	pattern := `\A`
	for line := range strings.Lines(trimLines(shown)) {
		if line == "...\n" {
			pattern += `(.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`)
		}
	}
	return regexp.MustCompile(pattern + `\z`)
}

// trimLines drops empty lines, and evens out the spaces in the others.
func trimLines(text string) string {
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			trimmed.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return trimmed.String()
}

func TestGoInTheDocsComesFromExamplesThatRun(t *testing.T) {
	var source strings.Builder
	err := filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err == nil && filepath.Ext(path) == ".go" {
			var text []byte
			text, err = os.ReadFile(path)
			source.WriteString(trimLines(string(text)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range blocks(text, "go") {
			if !strings.Contains(source.String(), trimLines(block)) {
				t.Errorf("no Go file holds\n%s", block)
			}
		}
	})
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#: ]+)(#[^)]*)?\)`)
	eachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Error(err)
			}
		}
	})
}
