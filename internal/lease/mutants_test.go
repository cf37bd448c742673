package lease_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// removal takes one rule out of a copy of the source, by replacing a piece of code. In the
// replacement, MUTANT is true when the environment names the rule.
type removal struct {
	file, code, replacement string
	// script must then fail with one message, and search, if the rule lies within the bounds of
	// the exhaustive search, with another.
	script, scriptFinds string
	search, searchFinds string
}

const mutantVariable = "PRIMUS_TEST_WITHOUT"

var removals = map[string]removal{
	"a release names its term": {
		"voter.go", "if t.covers(b.grant) {", "if t.covers(b.grant) || MUTANT && t.Holder == b.grant.Holder {",
		"ReleaseNamesItsTerm", "two leaders", "stop", "two leaders",
	},
	"released tokens are remembered": {
		"voter.go", "if !b.isReleased(t) {", "if !b.isReleased(t) && !MUTANT {",
		"ReleasedTokensAreRemembered", "does not lead", "stop", "was granted again",
	},
	"the shortest grant counts": {
		"term.go", "length := min(s.lease, a.Lease)", "length := min(s.lease, a.Lease); if MUTANT { length = s.lease }",
		"ShortestGrantCounts", "two leaders", "mixed", "two leaders",
	},
	"the lease is on disk": {
		"node.go", "n.floor, n.high = c.Record", "if MUTANT { n.voter.waitUntil = c.Lease }; n.floor, n.high = c.Record",
		"LeaseIsOnDisk", "two leaders", "shortened", "during a forgotten grant",
	},
	"no renewals while starting": {
		"voter.go", "func (s *step) voteOnRenewal(e *election, t Term, length time.Duration) (Verdict, time.Duration) {",
		"func (s *step) voteOnRenewal(e *election, t Term, length time.Duration) (Verdict, time.Duration) { if MUTANT && s.voter.stage == waiting { return s.give(e, t, length), 0 }",
		"NoRenewalsWhileStarting", "two leaders", "restart", "during a forgotten grant",
	},
	"small blocks of microseconds": {
		"restart.go", "s.out.Save(", "if MUTANT { v.writing.Ceiling += 1 << 30 }; s.out.Save(",
		"SmallBlocksOfMicroseconds", "a token fell", "", "",
	},
	"the ceiling is on disk": {
		"restart.go", "ok := token <= n.voter.saved.Ceiling", "ok := token <= n.voter.saved.Ceiling || MUTANT",
		"CeilingIsOnDisk", "a token fell", "", "",
	},
	"any voter accepts a renewal": {
		"election.go", "v.Verdict, v.Wait = s.voteOnRenewal(e, term, r.Lease)",
		"if MUTANT && term.Token <= s.floor && e.grant != term { v.Verdict = TooLow; break }; v.Verdict, v.Wait = s.voteOnRenewal(e, term, r.Lease)",
		"AnyVoterAcceptsARenewal", "the term is over", "restart", "refused to renew",
	},
	"a tenth for drift": {
		"term.go", "t.grants.expire(s.now)", "if MUTANT { p.until = sent + length }; t.grants.expire(s.now)",
		"ATenthForDrift", "two leaders", "", "",
	},
	"every list counts": {
		"quorum.go", "len(p.voters) > 0 &&", "!MUTANT && len(p.voters) > 0 &&",
		"EveryListCounts", "two leaders", "", "",
	},
	"one process a name": {
		"admission.go", "case a.From.Name == s.name &&", "case !MUTANT && a.From.Name == s.name &&",
		"OneProcessAName", "two leaders", "", "",
	},
	"one list contains the other": {
		"admission.go", "case len(a.Voters) > 0 &&", "case !MUTANT && len(a.Voters) > 0 &&",
		"OneListContainsTheOther", "two leaders", "", "",
	},
}

// TestEveryRuleIsNeeded shows that the tests can fail. It builds them once more on a copy of
// the source in which any one rule can be left out, and runs them without each.
func TestEveryRuleIsNeeded(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the package again")
	}
	binary := buildMutants(t)
	for rule, r := range removals {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			fails := func(test, with string) {
				cmd := exec.CommandContext(t.Context(), binary, "-test.run", test)
				cmd.Env = append(os.Environ(), mutantVariable+"="+rule)
				output, err := cmd.CombinedOutput()
				if t.Logf("%s", output); err == nil || !strings.Contains(string(output), with) {
					t.Errorf("%s does not fail with %q", test, with)
				}
			}
			fails("^TestRule"+r.script+"$", r.scriptFinds)
			if r.search != "" {
				fails("^TestExhaustive$/^"+r.search+"$", r.searchFinds)
			}
		})
	}
}

func buildMutants(t *testing.T) (binary string) {
	sources := map[string]string{"mutant.go": fmt.Sprintf("package lease\nimport \"os\"\nvar without = os.Getenv(%q)\n", mutantVariable)}
	for rule, r := range removals {
		if sources[r.file] == "" {
			sources[r.file] = string(must(os.ReadFile(r.file)))
		}
		if strings.Count(sources[r.file], r.code) != 1 {
			t.Fatalf("%s must hold %q exactly once", r.file, r.code)
		}
		replacement := strings.ReplaceAll(r.replacement, "MUTANT", fmt.Sprintf("(without == %q)", rule))
		sources[r.file] = strings.Replace(sources[r.file], r.code, replacement, 1)
	}
	folder, copies := t.TempDir(), map[string]string{}
	write := func(name string, data []byte) string {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for file, source := range sources {
		copies[must(filepath.Abs(file))] = write(file, []byte(source))
	}
	overlay := write("overlay.json", must(json.Marshal(map[string]any{"Replace": copies})))
	binary = filepath.Join(folder, "mutants.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary
}
