//go:build unix

package rig

import (
	"slices"
	"strings"

	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/testenv/proxy"
)

// Links is a group's addresses, with a proxy on every link so that it can be cut.
type Links struct {
	names   []string
	address map[string]string
	proxies map[[2]string]*proxy.Proxy // by who dials whom
}

// NewLinks finds an address for each name, and starts the proxies.
func NewLinks(names ...string) (*Links, error) {
	l := &Links{names: names, address: map[string]string{}, proxies: map[[2]string]*proxy.Proxy{}}
	for _, name := range names {
		if err := l.add(name); err != nil {
			l.Close()
			return nil, err
		}
	}
	return l, nil
}

func (l *Links) add(to string) (err error) {
	if l.address[to], err = loopback.FreeAddress(); err != nil {
		return err
	}
	for _, from := range l.names {
		if from == to {
			continue
		}
		link, err := proxy.Listen("127.0.0.1:0", l.address[to])
		if err != nil {
			return err
		}
		l.proxies[[2]string{from, to}] = link
	}
	return nil
}

// Address returns where a member listens.
func (l *Links) Address(name string) string { return l.address[name] }

// Peers returns --peers for one member. For any other name it goes through no proxy.
func (l *Links) Peers(from string) string {
	var entries []string
	for _, to := range l.names {
		address := l.address[to]
		if link := l.proxies[[2]string{from, to}]; link != nil {
			address = link.Addr()
		}
		entries = append(entries, to+"="+address)
	}
	return strings.Join(entries, ",")
}

// CutOff silences all of a member's links.
func (l *Links) CutOff(name string) {
	for ends, link := range l.proxies {
		if slices.Contains(ends[:], name) {
			link.Cut(proxy.Both)
		}
	}
}

// Heal ends every cut.
func (l *Links) Heal() {
	for _, link := range l.proxies {
		link.Heal()
	}
}

// Close stops the proxies.
func (l *Links) Close() {
	for _, link := range l.proxies {
		link.Close()
	}
}
