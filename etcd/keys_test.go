package etcd

import (
	"testing"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"pgregory.net/rapid"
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

// Whenever the holder renews and however late the answers are, no renewal lies in a silence.
func TestASilenceHoldsNoRenewal(t *testing.T) {
	found := 0
	rapid.Check(t, func(t *rapid.T) {
		ttl := time.Duration(rapid.IntRange(1, 10).Draw(t, "ttl")) * time.Second
		now, renewed := time.Hour, time.Hour
		pass := func() {
			now += time.Duration(rapid.Int64Range(1, int64(ttl/8)).Draw(t, "pause"))
			if rapid.IntRange(0, 30).Draw(t, "renews") == 30 {
				renewed = now
			}
		}
		var s silence
		for range 30 {
			pass()
			asked := now
			pass()
			last := renewed
			answer := &clientv3.LeaseTimeToLiveResponse{
				ResponseHeader: &pb.ResponseHeader{RaftTerm: 2},
				GrantedTTL:     int64(ttl.Seconds()), TTL: int64((last + ttl - now).Seconds()),
			}
			pass()
			if s.extend(answer, asked, now); last > s.from {
				t.Fatalf("the renewal at %v is later than the start of %+v", last, s)
			}
			if s.to-s.from > ttl*2/3 {
				found++
			}
		}
	})
	if found == 0 {
		t.Error("no silence was ever long enough")
	}
}
