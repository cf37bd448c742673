package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/catalogue"
)

func startLab(t *testing.T, workTime time.Duration) string {
	t.Helper()
	lab, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	lab.workTime = workTime
	ended := make(chan error)
	go func() { ended <- lab.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return lab.URL()
}

type reply struct {
	Refusal, Warning string
	Recording        *recording
	Complete         bool
	States           int
}

func post(t *testing.T, url string, request any) reply {
	t.Helper()
	body, _ := json.Marshal(request)
	response, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var r reply
	if err := json.NewDecoder(response.Body).Decode(&r); err != nil {
		t.Fatal(err)
	}
	return r
}

type object = map[string]any

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	url := startLab(t, time.Minute)
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Errorf("the lab listens at %s", url)
	}
	for _, c := range []struct {
		method, path, host, origin string
		want                       int
	}{
		{"GET", "", "", "", 200},
		{"GET", "", "localhost:9000", "", 200},
		{"POST", "run", "", strings.TrimSuffix(url, "/"), 200},
		{"GET", "", "site.example", "", 403},
		{"GET", "", "127.0.0.1.site.example:80", "", 403},
		{"POST", "run", "site.example", "http://site.example", 403},
		{"POST", "run", "", "http://site.example", 403},
		{"POST", "check", "", "http://127.0.0.1:1", 403},
		{"POST", "leadership", "", "null", 403},
		{"GET", "", "", "http://site.example", 403},
		{"GET", "run", "", "", 405},
		{"GET", "server.go", "", "", 404},
		{"GET", "web/page.css", "", "", 404},
	} {
		request, _ := http.NewRequest(c.method, url+c.path, strings.NewReader("{}"))
		request.Host = c.host // Only the header changes; the request goes to the test's own lab.
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%+v: got status %d", c, response.StatusCode)
		}
	}
}

func TestNoPathIsRead(t *testing.T) {
	url, dir := startLab(t, time.Minute), t.TempDir()
	links, ids := filepath.Join(dir, "links.txt"), filepath.Join(dir, "ids.txt")
	for path, text := range map[string]string{links: "a b\nb c\n", ids: "3 1 2\n"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{"run", "replay", "check"} {
		for want, request := range map[string]object{
			"no such generator":       {"topology": links, "seed": "1"},
			"cannot come from a file": {"topology": "ring:3", "ids": "@" + ids, "seed": "1"},
		} {
			if r := post(t, url+path, request); !strings.Contains(r.Refusal, want) {
				t.Errorf("%s %v: got %+v, want a refusal with %q", path, request, r, want)
			}
		}
	}
	r := post(t, url+"run", object{"topology": links, "seed": "1", "file": []byte("x y\n")})
	if r.Recording == nil || r.Recording.Outcome.Nodes != 2 {
		t.Errorf("a file's name was taken for a path: %+v", r)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	url := startLab(t, time.Minute)
	wake := func(at, node int) []object { return []object{{"at": at, "node": node, "port": -1}} }
	crash := func(at int, members ...string) []object {
		return []object{{"at": at, "kind": "crash", "members": members}}
	}
	for _, c := range []struct {
		path    string
		request object
		want    string
	}{
		{"run", object{"topology": "tree:100000000", "seed": "1"}, "the limit is 1.0 GiB"},
		{"run", object{"topology": "hypercube:27", "seed": "1"}, "the limit is 1.0 GiB"},
		{"run", object{"topology": "ring:4", "seed": "x"}, `the seed "x"`},
		{"run", object{"topology": "ring:4", "seed": "1", "algorithm": "paxos"}, `no algorithm "paxos"`},
		{"run", object{"topology": "ring:4", "seed": "1", "choices": wake(0, 9)}, "step 1 cannot be taken"},
		{"run", object{"topology": "ring:4", "seed": "1", "choices": wake(999, 0)}, "after 999 steps"},
		{"run", object{"topology": "ring:5000", "seed": "1", "choices": wake(0, 1)}, "too large to draw"},
		{"run", object{"topology": "empty.gml", "seed": "1", "file": []byte{}}, "empty.gml"},
		{"run", object{"topology": "big.txt", "seed": "1", "file": make([]byte, maxFileBytes+1)}, "limit of 16 MiB"},
		{"check", object{"topology": "ring:5000", "seed": "1"}, "so many nodes"},
		{"leadership", object{"members": 99, "seed": "1"}, "2 to 7 members"},
		{"leadership", object{"members": 3, "seed": "1", "faults": crash(5, "D")}, "other than A, B, C"},
		{"leadership", object{"members": 3, "seed": "1", "faults": crash(5, "A", "B")}, "with one member"},
		{"leadership", object{"members": 3, "seed": "1", "faults": crash(1e9, "A")}, "first 5m0s"},
	} {
		if r := post(t, url+c.path, c.request); !strings.Contains(r.Refusal, c.want) {
			t.Errorf("%s of %v: got the refusal %q, want %q in it", c.path, c.request["topology"], r.Refusal, c.want)
		}
	}
}

func TestTimeIsCapped(t *testing.T) {
	url := startLab(t, 100*time.Millisecond)
	r := post(t, url+"run", object{"algorithm": "chang-roberts", "topology": "ring:200000", "ids": "ascending", "seed": "1"})
	if !strings.Contains(r.Refusal, "longer than the lab's limit of 100ms") {
		t.Errorf("twenty billion messages: got %+v", r)
	}
	r = post(t, url+"check", object{"algorithm": "echo", "topology": "complete:12", "seed": "1"})
	if r.Refusal != "" || r.Complete {
		t.Errorf("a search without end: got %+v, want an incomplete one", r)
	}
}

func TestEveryMisfitRunsWithAWarning(t *testing.T) {
	url := startLab(t, time.Minute)
	for _, entry := range catalogue.All() {
		for _, network := range []string{"ring:5", "star:4", "torus:3x3", "line:1"} {
			r := post(t, url+"run", object{"algorithm": entry.Name, "topology": network, "seed": "1", "schedule": "unordered"})
			if r.Refusal != "" || r.Warning == "" && r.Recording.Outcome.Violation != nil {
				t.Errorf("%s on %s: got %+v", entry.Name, network, r)
			}
		}
	}
}

func TestDisconnectedFileShowsItsLargestPart(t *testing.T) {
	r := post(t, startLab(t, time.Minute)+"run", object{"topology": "two.txt", "seed": "1", "file": []byte("a b\nb c\nx y\n")})
	if !strings.Contains(r.Warning, "3 of its 5 nodes") {
		t.Errorf("got %+v", r)
	}
}

func FuzzRequests(f *testing.F) {
	f.Add(`{"algorithm":"itai-rodeh","seed":"1","choices":[{"at":0,"node":1,"port":-1,"draws":[1]},{"at":1,"node":2,"port":1}]}`)
	f.Add(`{"topology":"a.txt","file":"YSBiCmIgYwo=","seed":"2","schedule":"unordered","initiators":"a"}`)
	f.Add(`{"members":3,"seed":"1","faults":[{"at":4000,"kind":"kill","members":["A"]},{"at":-1,"kind":"cut","members":["b","C"]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var run runRequest
		if json.Unmarshal([]byte(text), &run) == nil {
			if run.File == nil {
				run.Topology = "ring:4"
			}
			if r, warnings, err := run.record(ctx); err == nil && r.Film != nil && warnings == nil {
				checkFilm(t, r)
			}
		}
		var group groupRequest
		if json.Unmarshal([]byte(text), &group) == nil {
			if l, err := showGroup(ctx, group); err == nil && l.(*life).Violation != "" {
				t.Error(l.(*life).Violation)
			}
		}
	})
}
