package etcd

import (
	"testing"
	"time"
)

func FuzzTicket(f *testing.F) {
	f.Add("job/694d77aa9e38260f.primus1.10s.7.a", "host.example/1")
	f.Add("job/694d77aa9e38260f", "")
	f.Add("/.primus2", "%")
	f.Fuzz(func(t *testing.T, key, name string) {
		if got, ok := parseTicket(key); ok && got.version == formatVersion && got.key() != key {
			t.Errorf("%q reads as %+v", key, got)
		}
		want := ticket{space: space(key), lease: -1, version: formatVersion, ttl: time.Hour, serial: 3, name: name}
		if got, ok := parseTicket(want.key()); !ok || got != want {
			t.Errorf("%+v comes back as %+v, %v", want, got, ok)
		}
	})
}
