package group_test

import (
	"context"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/primus-election/primus/group"
)

// serveNames answers this process's DNS queries from a table, until the test ends.
func serveNames(t *testing.T, table *sync.Map) {
	server := must(net.ListenPacket("udp", "127.0.0.1:0"))
	net.DefaultResolver.PreferGo = true
	net.DefaultResolver.Dial = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", server.LocalAddr().String())
	}
	t.Cleanup(func() { server.Close() })
	go func() {
		for buffer := make([]byte, 1500); ; {
			n, from, err := server.ReadFrom(buffer)
			var m dnsmessage.Message
			if err != nil || m.Unpack(buffer[:n]) != nil {
				return
			}
			q := m.Questions[0]
			m.Response, m.Authoritative = true, true
			if ip, ok := table.Load(strings.TrimSuffix(q.Name.String(), ".")); ok && q.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class, TTL: 3600},
					Body:   &dnsmessage.AResource{A: netip.MustParseAddr(ip.(string)).As4()},
				}}
			}
			_, _ = server.WriteTo(must(m.Pack()), from)
		}
	}()
}

// Only a can dial, so it must find the others by itself.
func TestNamesAreResolvedAtEachDial(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs several loopback addresses")
	}
	var table sync.Map
	serveNames(t, &table)
	c := newCluster(t, "a", "b", "c")
	at := func(host, name string) string { return strings.Replace(c.home(name), "127.0.0.1", host, 1) }
	place := func(ip string) {
		for _, name := range c.voters[1:] {
			if old := c.members[name]; old != nil {
				old.Close()
			}
			config := c.config(name)
			config.Listen = at(ip, name)
			c.wire(name, "a").Refuse()
			table.Store(name+".primus.test", ip)
			c.join(config)
		}
	}
	place("127.0.0.2")
	config := c.config("a")
	config.Peers = group.Peers{"a": c.home("a"), "b": at("b.primus.test", "b"), "c": at("c.primus.test", "c")}
	c.join(config)
	c.win()
	place("127.0.0.3")
	c.win()
}
