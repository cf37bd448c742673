//go:build linux

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/primus-election/primus/internal/rig"
)

// exchange makes one request, and lets read have the body of an answer with status 200.
func exchange(method, url string, body []byte, read func(io.Reader) error) error {
	request, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: rig.Patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	return read(response.Body)
}

func get(url string) error {
	return exchange(http.MethodGet, url, nil, func(body io.Reader) error { return only(io.Copy(io.Discard, body)) })
}

func firstEvent(url string) error {
	return exchange(http.MethodGet, url, nil, func(body io.Reader) error {
		line, err := bufio.NewReader(body).ReadString('\n')
		if err == nil && !strings.HasPrefix(line, "data: ") {
			return fmt.Errorf("%s begins with %q, which is no event", url, line)
		}
		return err
	})
}

// ask puts a question to the lab, which refuses with status 200.
func ask(url string, question map[string]any) error {
	text, err := json.Marshal(question)
	if err != nil {
		return err
	}
	return exchange(http.MethodPost, url, text, func(body io.Reader) error {
		answer, err := io.ReadAll(body)
		if bytes.HasPrefix(answer, []byte(`{"refusal"`)) {
			return fmt.Errorf("%s: %s", url, answer)
		}
		return err
	})
}
