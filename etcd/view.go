package etcd

import (
	"cmp"
	"slices"
	"strings"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// view is an election's keys at one revision. It is never changed once it has been shared.
type view struct {
	election string
	space    space
	revision int64
	raftTerm uint64
	// readAt is the revision of the last full read. No change since then has been skipped.
	readAt int64

	queue            []*mvccpb.KeyValue // oldest first
	term, heir, done *mvccpb.KeyValue   // nil if absent
}

func (d *driver) newView(election string, header *pb.ResponseHeader, kvs []*mvccpb.KeyValue) view {
	v := view{election: election, space: d.space(election), revision: header.Revision, raftTerm: header.RaftTerm, readAt: header.Revision}
	slices.SortStableFunc(kvs, func(a, b *mvccpb.KeyValue) int { return cmp.Compare(a.CreateRevision, b.CreateRevision) })
	for _, kv := range kvs {
		if strings.HasPrefix(string(kv.Key), v.space.queue()) {
			v.queue = append(v.queue, kv)
		} else {
			v.set(string(kv.Key), kv)
		}
	}
	return v
}

func (d *driver) space(election string) space { return space(d.prefix + election) }

// set applies a put, or with a nil kv a deletion.
func (v *view) set(key string, kv *mvccpb.KeyValue) {
	switch i := v.place(key); {
	case key == v.space.term():
		v.term = kv
	case key == v.space.heir():
		v.heir = kv
	case key == v.space.done():
		v.done = kv
	case i >= 0 && kv == nil:
		v.queue = slices.Delete(slices.Clone(v.queue), i, i+1)
	case i >= 0:
		v.queue = slices.Replace(slices.Clone(v.queue), i, i+1, kv)
	case kv != nil && strings.HasPrefix(key, v.space.queue()):
		v.queue = append(slices.Clip(v.queue), kv)
	}
}

// place returns a key's index in the queue, or -1.
func (v view) place(key string) int {
	return slices.IndexFunc(v.queue, func(kv *mvccpb.KeyValue) bool { return string(kv.Key) == key })
}

// same reports whether two views have the same keys, last written at the same revisions.
func (v view) same(other view) bool {
	same := func(a, b *mvccpb.KeyValue) bool { return a.GetModRevision() == b.GetModRevision() }
	return slices.EqualFunc(v.queue, other.queue, same) && same(v.term, other.term) && same(v.heir, other.heir)
}

// last returns the ticket of the latest Primus term and whether it was released. It
// reports false if there is no record of one.
func (v view) last() (t ticket, wasReleased, ok bool) {
	state, key, _ := strings.Cut(string(v.term.GetValue()), " ")
	t, ok = parseTicket(key)
	return t, state+" " == released, ok
}

// heldBy reports whether a key is both the oldest and the recorded holder.
func (v view) heldBy(key string) bool {
	return v.place(key) == 0 && string(v.term.GetValue()) == held+key
}

// foreign reports whether the candidate at a place in the queue is not a Primus member.
func (v view) foreign(place int) bool {
	_, ours := parseTicket(string(v.queue[place].Key))
	return !ours
}

// Status implements [hosted.View]. The oldest key leads, but a Primus member does so only
// once it has recorded its term, since it may be waiting out the one before.
func (v view) Status() (primus.Status, error) {
	status := primus.Status{Leader: primus.Leader{Election: v.election}, Members: make([]primus.Member, 0, len(v.queue))}
	if t, _, _ := v.last(); t.version > formatVersion {
		return status, hosted.NewerFormat(v.election, t.version)
	}
	for i, kv := range v.queue {
		key, value := string(kv.Key), string(kv.Value)
		t, ours := parseTicket(key)
		name, advertise := cmp.Or(value, key), value
		switch {
		case t.version > formatVersion:
			return status, hosted.NewerFormat(v.election, t.version)
		case ours && t.name == "":
			advertise = ""
		case ours:
			name = t.name
		}
		member := primus.Member{Name: name, Role: primus.RoleCandidate}
		if i == 0 && (!ours || v.heldBy(key)) {
			member.Role = primus.RoleLeader
			status.Name, status.Token, status.Advertise = name, kv.CreateRevision, advertise
		}
		status.Members = append(status.Members, member)
	}
	return status, nil
}
