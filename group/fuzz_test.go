package group

import (
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/protocol"
)

func sampleRequest() lease.Message {
	return lease.Message{Request: &lease.Request{
		From: lease.Peer{Name: "b", Incarnation: lease.Incarnation{2}}, Round: 1, Lease: time.Second,
		Items: []lease.Item{{Election: "job", Op: lease.OpRenew, Token: 7, Advertise: "b:80"}},
	}}
}

func TestAVersion1MessageIsRead(t *testing.T) {
	frame, err := os.ReadFile("testdata/request-v1.cbor")
	if err != nil {
		t.Fatal(err)
	}
	if m, err := decode(frame); err != nil || !reflect.DeepEqual(m, sampleRequest()) {
		t.Fatalf("got %+v, %v", m.Request, err)
	}
}

// FuzzWire hands a candidate whatever the decoder accepts. All that it says in reply must
// be acceptable in turn, or one bad message would make good members drop each other.
func FuzzWire(f *testing.F) {
	self, other := lease.Incarnation{1}, sampleRequest().Request.From
	f.Add(link.Encode(sampleRequest()))
	f.Add(link.Encode(lease.Message{Hello: &other}))
	f.Add(link.Encode(lease.Message{Answer: &lease.Answer{
		From: other, To: self, Round: 1, Lease: time.Second, Voters: []string{"a", "b", "c"},
		Votes: []lease.Vote{{Election: "job", Verdict: lease.Later, Wait: 5}},
	}}))
	f.Fuzz(func(t *testing.T, frame []byte) {
		m, err := decode(frame)
		if err != nil {
			return
		}
		node, err := lease.New(lease.Config{Name: "a", Incarnation: self, Voters: []string{"a", "b"}, Lease: time.Second})
		if err != nil {
			t.Fatal(err)
		}
		var out lease.Out
		node.Start(protocol.Self{Degree: 2}, &out)
		node.Stand("job", primus.Candidate{}, &out)
		node.Receive(0, m, &out)
		out.Driver.Now = 2 * time.Second
		node.Wake(&out)
		for _, send := range out.Driver.Sends {
			if _, err := decode(link.Encode(send.Msg)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
