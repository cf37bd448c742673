package lease_test

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
)

var (
	sampleRecord  = lease.Record{Ceiling: 1893456000001024, Lease: 3 * time.Second}
	sampleReceipt = lease.Receipt{Election: job, Term: lease.Term{Holder: lease.Incarnation{1, 2, 3}, Token: 42}}
)

func TestVersionOneStillOpens(t *testing.T) {
	if got, err := lease.ParseRecord(must(os.ReadFile("testdata/record.v1"))); got != sampleRecord {
		t.Errorf("got %v, %v; the record is now %x", got, err, sampleRecord.Bytes())
	}
	if got, err := lease.ParseReceipt(must(os.ReadFile("testdata/receipt.v1"))); got != sampleReceipt {
		t.Errorf("got %v, %v; the receipt is now %x", got, err, sampleReceipt.Bytes())
	}
}

func TestDamagedRecordIsNeverTakenForEmpty(t *testing.T) {
	good := sampleRecord.Bytes()
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1
		for _, data := range [][]byte{good[:i], flipped, append(bytes.Clone(good), 0), lease.Record{}.Bytes()} {
			if _, err := lease.ParseRecord(data); err == nil {
				t.Errorf("%x was accepted", data)
			}
		}
	}
	good[len("primus-state")] = 2
	if _, err := lease.ParseRecord(good); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a newer record gives %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sampleRecord.Bytes())
	f.Add(sampleReceipt.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := lease.ParseRecord(data); err == nil && !bytes.Equal(r.Bytes(), data) {
			t.Errorf("%x became %v", data, r)
		}
		if r, err := lease.ParseReceipt(data); err == nil && !bytes.Equal(r.Bytes(), data) {
			t.Errorf("%x became %v", data, r)
		}
	})
}

func TestNewNamesTheCause(t *testing.T) {
	for want, change := range map[string]func(*lease.Config){
		"the lease is 1ms":    func(c *lease.Config) { c.Lease = time.Millisecond },
		"there are 0 voters":  func(c *lease.Config) { c.Voters = nil },
		"there are 65 voters": func(c *lease.Config) { c.Voters = numbered("v", 65) },
		`"a" is listed twice`: func(c *lease.Config) { c.Voters = []string{"a", "b", "a"} },
		"name has 0 bytes":    func(c *lease.Config) { c.Voters = []string{""} },
		"name has 254 bytes":  func(c *lease.Config) { c.Name = strings.Repeat("x", 254) },
		"no incarnation":      func(c *lease.Config) { c.Incarnation = lease.Incarnation{} },
	} {
		config := lease.Config{Name: "a", Incarnation: lease.Incarnation{1}, Voters: []string{"a"}, Lease: length}
		change(&config)
		if _, err := lease.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLargestMessagesFitAndLargerAreRefused(t *testing.T) {
	name, advertise := strings.Repeat("n", lease.MaxNameLength), strings.Repeat("v", primus.MaxAdvertiseLength)
	const token = lease.MaxToken
	peer := lease.Peer{Name: name, Incarnation: lease.Incarnation{1}, Floor: token}
	term := lease.Term{Holder: peer.Incarnation, Token: token}
	news := lease.News{High: token, Standing: true, Priority: math.MinInt, Preempt: true, Ended: term, Heir: name, Done: token, DoneAgo: time.Hour}
	item := lease.Item{Election: name, Op: lease.OpRenew, Token: token, News: news, Dropped: token, Advertise: advertise, Heir: name}
	item.Succession = slices.Repeat([]lease.Rank{{Name: name, Priority: math.MinInt}}, 4)
	vote := lease.Vote{Election: name, Token: token, News: news, Wait: time.Hour, Leader: lease.Sighting{Term: term, Name: name, Advertise: advertise}}
	links := make([]lease.Incarnation, lease.MaxLinks)
	request := &lease.Request{From: peer, Lease: length, Direct: links, Items: slices.Repeat([]lease.Item{item}, lease.MaxItems)}
	answer := &lease.Answer{From: peer, Neighbours: links, Voters: numbered(name[4:], lease.MaxVoters), Votes: slices.Repeat([]lease.Vote{vote}, lease.MaxItems)}
	messages := []lease.Message{{Request: request}, {Answer: answer}}
	for _, m := range messages {
		if size := len(must(cbor.Marshal(m))); size > lease.MaxMessageSize || m.Validate() != nil {
			t.Errorf("a message of %d bytes gives %v", size, m.Validate())
		}
	}
	request.Items[7].Token++
	answer.Votes = append(answer.Votes, vote)
	for i, m := range append(messages, lease.Message{}, lease.Message{Hello: &peer, Answer: answer}, lease.Message{Hello: &lease.Peer{}}) {
		if m.Validate() == nil {
			t.Errorf("message %d was accepted", i)
		}
	}
}

// FuzzReceive hands a running group whatever Validate accepts. A peer that lies can break the
// promises, but must not make a node panic, hang or send what is invalid.
func FuzzReceive(f *testing.F) {
	s := stage(f, cast("ABC", "abc"), nil)
	seen := map[string]bool{}
	s.OnPacket = func(p leasesim.Packet) {
		if !seen[p.Msg.String()] {
			seen[p.Msg.String()] = true
			f.Add(must(cbor.Marshal(p.Msg)))
		}
	}
	s.warm().finished(c, s.Handover(c, job, "b"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m lease.Message
		if cbor.Unmarshal(data, &m) != nil || m.Validate() != nil {
			return
		}
		s := running(t, cast("ABC", "abc"))
		s.OnPacket = func(p leasesim.Packet) {
			if err := p.Msg.Validate(); err != nil {
				t.Fatal(err)
			}
		}
		s.Deliver(leasesim.Packet{From: c, To: a, Msg: m})
		s.Deliver(leasesim.Packet{From: c, To: b, Msg: m})
		s.Run(length)
		s.Violation = nil
	})
}
