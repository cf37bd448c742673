package link

import (
	"maps"
	"strings"
	"testing"
)

func TestPeersAsPeopleTypeThem(t *testing.T) {
	want := Peers{"a": "host-a:7400", "b": "[::1]:7400", "10.0.0.3": "10.0.0.3:7400"}
	for _, text := range []string{
		"a=host-a:7400,b=[::1]:7400,10.0.0.3=10.0.0.3:7400",
		" a = host-a:7400 , b= [::1]:7400, 10.0.0.3:7400, ",
		"a=host-a;b=::1;10.0.0.3",
		"\ufeff\"a=host-a\"\r\n'b=[::1]'\r\n\r\n10.0.0.3\r\n",
		"a=host-a b=::1 10.0.0.3 a=host-a:7400",
	} {
		if got, err := ParsePeers(text); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestBadPeersNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" , ":             "no peers",
		"a=":              "NAME=HOST:PORT",
		"a=:7400":         "NAME=HOST:PORT",
		"a=7400":          "127.0.0.1:7400",
		"a:h:7400":        "NAME=HOST:PORT",
		"a=h:1b=h:2":      "NAME=HOST:PORT",
		"=h:1":            "name is empty",
		"a\x1b=h:1":       "not printable",
		"a=h:0":           "1 to 65535",
		"a=h:65536":       "1 to 65535",
		"a=tcp://h:1":     "no scheme",
		"a=h:1,a=h:2":     "listed at both",
		"h:1,h:2":         "its own name",
		"a=h:1,b=H:1":     "both at h:1",
		"a=h,b=h:7400,c=": "NAME=HOST:PORT",
	} {
		if _, err := ParsePeers(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParsePeers(f *testing.F) {
	f.Add("a=h:1, b = [::1]:2;c")
	f.Fuzz(func(t *testing.T, text string) {
		peers, err := ParsePeers(text)
		if err != nil {
			return
		}
		var entries []string
		for name, address := range peers {
			entries = append(entries, name+"="+address)
		}
		if again, err := ParsePeers(strings.Join(entries, ",")); err != nil || !maps.Equal(again, peers) {
			t.Fatalf("%q became %q, %v", peers, again, err)
		}
	})
}
