package primus_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/primus-election/primus"

// floors lists the parts of the module from the ground up. A folder's subfolders belong to
// it unless they are listed themselves.
var floors = [][]string{
	{"internal/clock", "internal/logqueue", "internal/loopback", "internal/memory", "internal/proc"},
	{".", "internal/testenv", "protocol", "topology"},
	{"algorithm", "election", "internal/hosted", "internal/lease", "internal/link", "internal/plain", "internal/rig", "primustest", "storetest"},
	{"check", "internal/hosted/hostedtest", "network", "sim"},
	{"catalogue", "etcd", "group", "internal/lease/leasesim", "kubernetes"},
	{"monitor", "supervise", "viewer"},
	{"internal/demo"},
	{"cmd", "examples"},
}

func partOf(t *testing.T, pkg string) (part string, floor int) {
	part = path.Clean("." + strings.TrimPrefix(pkg, module))
	for ; ; part = path.Dir(part) {
		if floor = slices.IndexFunc(floors, func(parts []string) bool { return slices.Contains(parts, part) }); floor >= 0 {
			return part, floor
		}
		if path.Dir(part) == "." {
			t.Fatalf("%s is on no floor", pkg)
		}
	}
}

func goList(t *testing.T, args ...string) []string {
	output, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

func TestEachFloorImportsOnlyFloorsBelow(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		packages := strings.Fields(line)
		if strings.Contains(packages[0], "node_modules") {
			continue
		}
		part, floor := partOf(t, packages[0])
		for _, imported := range packages[1:] {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			if other, otherFloor := partOf(t, imported); other != part && otherFloor >= floor {
				t.Errorf("%s, on floor %d, imports %s, on floor %d", packages[0], floor, imported, otherFloor)
			}
		}
	}
}

func TestAGroupLinksNoOtherStoresClient(t *testing.T) {
	for _, pkg := range goList(t, "-deps", ".", "./group") {
		if strings.Contains(pkg, "etcd") || strings.Contains(pkg, "k8s.io") || strings.Contains(pkg, "grpc") {
			t.Errorf("group links %s", pkg)
		}
	}
}

func TestStateMachinesArePure(t *testing.T) {
	impure := []string{"os", "net", "sync", "atomic", "syscall", "rand", "clock", "context", "slog",
		"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc", "time.NewTimer", "time.Tick"}
	for _, dir := range goList(t, "-f", "{{.Dir}}", "./algorithm/...", "./internal/lease", "./protocol") {
		files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				var used string
				switch node := node.(type) {
				case *ast.GoStmt, *ast.ChanType:
					t.Errorf("%s has a goroutine or a channel", name)
				case *ast.ImportSpec:
					used = path.Base(strings.TrimSuffix(strings.Trim(node.Path.Value, `"`), "/v2"))
				case *ast.SelectorExpr:
					if pkg, ok := node.X.(*ast.Ident); ok {
						used = pkg.Name + "." + node.Sel.Name
					}
				}
				if slices.Contains(impure, used) {
					t.Errorf("%s uses %s", name, used)
				}
			}
		}
	}
}
