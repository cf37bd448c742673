package catalogue_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/primus-election/primus/catalogue"
)

var updateTable = flag.Bool("update", false, "write the table of algorithms in the manual afresh")

func TestTheManualListsTheCatalogue(t *testing.T) {
	const path = "../docs/algorithms.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	table.WriteString("| name | assumes | elects | messages | source |\n| --- | --- | --- | --- | --- |\n")
	for _, e := range catalogue.All() {
		relation := map[bool]string{false: "≤", true: "="}[e.Exact]
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s %s | %s |\n", e.Name, e.Assumes(), e.Winner, relation, e.Formula, e.Source)
	}
	shown := regexp.MustCompile(`(?m)^\| name \| assumes .*\n(\|.*\n)*`).FindString(string(page))
	switch {
	case shown == table.String():
	case *updateTable && shown != "":
		if err := os.WriteFile(path, []byte(strings.Replace(string(page), shown, table.String(), 1)), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s differs from the catalogue; run: go test ./catalogue -run Manual -update", path)
	}
}
