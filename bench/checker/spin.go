package main

import (
	"bytes"
	"embed"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/primus-election/primus/bench/internal/measure"
)

//go:embed testdata/*.pml
var models embed.FS

// Before returns the node that sends to a node of a ring.
func (r race) Before(node int) int { return (node + len(r.IDs) - 1) % len(r.IDs) }

// Link numbers the links of a complete network, as the macro LINK in echo.pml does.
func (r race) Link(from, to int) int {
	if to > from {
		to--
	}
	return from*(len(r.IDs)-1) + to
}

// generate has SPIN write the source of its verifier into the current folder.
func (r race) generate() error {
	name := r.algorithm + ".pml"
	model, err := template.New(name).Funcs(template.FuncMap{"add": func(a, b int) int { return a + b }}).ParseFS(models, "testdata/"+name)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := model.Execute(&text, r); err != nil {
		return err
	}
	if err := os.WriteFile(name, text.Bytes(), 0o600); err != nil {
		return err
	}
	_, err = measure.Command("spin", "-a", name)
	return err
}

// verify compiles the verifier, and measures only its run. The hash table and the stack are
// sized to the model, so that SPIN's defaults do not count against its memory.
func (r race) verify(runs int, defines ...string) (result, error) {
	flags := append([]string{"-O2", "-w", "-DSAFETY", "-DNOFAIR", "-DVECTORSZ=60000", "-DMEMLIM=8000", "-o", "pan", "pan.c"}, defines...)
	if _, err := measure.Command("gcc", flags...); err != nil {
		return result{}, err
	}
	cost, err := measure.Median(runs, "./pan", append([]string{"-q", "-n"}, r.spinSizes...)...)
	if err != nil {
		return result{}, err
	}
	states := regexp.MustCompile(`(\d+) states, stored`).FindStringSubmatch(cost.Output)
	proved := strings.Contains(cost.Output, "errors: 0") && !strings.Contains(cost.Output, "not completed") && !strings.Contains(cost.Output, "too small")
	if states == nil || !proved || !strings.Contains(cost.Output, "+ Partial Order Reduction") {
		return result{}, fmt.Errorf("SPIN has no proof of %s:\n%s", r.algorithm, cost.Output)
	}
	count, err := strconv.ParseInt(states[1], 10, 64)
	return result{cost, count}, err
}
