//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestLabServesUntilInterrupted(t *testing.T) {
	lab := exec.CommandContext(t.Context(), "primus", "lab", "--port", "0", "--json")
	out, _ := lab.StdoutPipe()
	if err := lab.Start(); err != nil {
		t.Fatal(err)
	}
	var started struct{ URL string }
	if err := json.NewDecoder(out).Decode(&started); err != nil {
		t.Fatal(err)
	}
	response, err := http.Get(started.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "<title>Primus lab</title>") {
		t.Errorf("the page begins %.200q", page)
	}

	address, _ := url.Parse(started.URL)
	second := exec.CommandContext(t.Context(), "primus", "lab", "--port", address.Port())
	if text, _ := second.CombinedOutput(); second.ProcessState.ExitCode() != 2 || !strings.Contains(string(text), "--port 0") {
		t.Errorf("a second lab on the port: %v, %s", second.ProcessState, text)
	}
	if err := lab.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := lab.Wait(); err != nil {
		t.Errorf("after Ctrl-C: %v", err)
	}
}
