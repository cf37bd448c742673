package etcd

import (
	"math/rand/v2"
	"testing"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// timeLeft is etcd's answer about a lease whose last renewal is of the given age.
func timeLeft(ttl, age time.Duration) *clientv3.LeaseTimeToLiveResponse {
	return &clientv3.LeaseTimeToLiveResponse{
		ResponseHeader: &pb.ResponseHeader{RaftTerm: 2},
		GrantedTTL:     int64(ttl.Seconds()), TTL: int64((ttl - age).Seconds()),
	}
}

// Whenever the holder renews and however late the answers are, no renewal lies in a silence.
func TestASilenceHoldsNoRenewal(t *testing.T) {
	long := 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		ttl := time.Duration(1+random.IntN(10)) * time.Second
		now, renewed := time.Hour, time.Hour
		pass := func() {
			// Short pauses are as likely as long ones.
			now += time.Duration(1 + random.Int64N(int64(ttl/8)>>random.IntN(8)))
			if random.IntN(30) == 0 {
				renewed = now
			}
		}
		var s silence
		for range 30 {
			pass()
			asked := now
			pass()
			last := renewed
			answer := timeLeft(ttl, now-last)
			pass()
			if s.extend(answer, asked, now); last > s.from {
				t.Fatalf("seed %d: the renewal at %v is later than the start of %+v", seed, last, s)
			}
			if s.to-s.from > ttl*2/3 {
				long++
			}
		}
	}
	if long == 0 {
		t.Error("no silence was ever long enough")
	}
}

// A holder that has died is found silent for long enough before its lease expires.
func TestADeadHolderFallsSilentWithinItsLease(t *testing.T) {
	for _, ttl := range []time.Duration{5 * time.Second, 10 * time.Second, time.Minute} {
		var s silence
		for age := closeInterval; age < ttl; age += closeInterval {
			s.extend(timeLeft(ttl, age), time.Hour+age, time.Hour+age+time.Millisecond)
		}
		if s.to-s.from <= ttl*2/3 || s.from < time.Hour {
			t.Errorf("a lease of %v, last renewed at 1h, gives %+v", ttl, s)
		}
	}
}
