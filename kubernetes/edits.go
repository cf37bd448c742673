package kubernetes

import (
	"encoding/json"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// placeholder holds a Lease that has just been created.
const placeholder = "primus-waiting"

// specDuration is the duration that rivals read. client-go compares times cut to whole
// seconds, so it misses a second renewal within one, and needs to be told a second more.
func specDuration(lease time.Duration) time.Duration {
	return (lease + time.Second - 1).Truncate(time.Second) + time.Second
}

// draft is a Lease that is being changed.
type draft struct {
	*coordinationv1.Lease
	state state
}

// edit starts from v. The draft keeps the resourceVersion, so that writing it fails after
// any other write, and the uid, so that writing it cannot bring a deleted Lease back.
func (v view) edit() *draft {
	d := &draft{Lease: v.lease.DeepCopy(), state: v.state}
	if d.state.Standing = slices.Clone(v.state.Standing); d.Lease == nil {
		d.Lease = &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: v.election}}
	}
	return d
}

func (d *draft) finish() *coordinationv1.Lease {
	d.state.Version = formatVersion
	text, _ := json.Marshal(d.state) // It holds only text and numbers.
	metav1.SetMetaDataAnnotation(&d.ObjectMeta, annotation, string(text))
	return d.Lease
}

func (d *draft) setHolder(id string, duration time.Duration) {
	now := metav1.NowMicro()
	d.Spec.HolderIdentity, d.Spec.LeaseDurationSeconds = &id, new(int32(duration/time.Second))
	d.Spec.AcquireTime, d.Spec.RenewTime = &now, &now
}

func (d *draft) acquire(term record) *draft {
	transitions := value(d.Spec.LeaseTransitions)
	if d.ResourceVersion != "" && value(d.Spec.HolderIdentity) != term.Holder {
		transitions++
	}
	d.Spec.LeaseTransitions = &transitions
	d.setHolder(term.Holder, specDuration(term.Lease))
	d.withdraw(term.Holder)
	d.state.Term = term
	return d
}

func (d *draft) renew() *draft {
	d.Spec.RenewTime = new(metav1.NowMicro())
	d.state.Term.Renewals++
	return d
}

func (d *draft) stand(id string, until time.Time) *draft {
	if i := d.state.place(id); i >= 0 {
		d.state.Standing[i].Until = until.Unix()
	} else {
		d.state.Standing = append(d.state.Standing, standing{ID: id, Until: until.Unix()})
	}
	return d
}

func (d *draft) withdraw(id string) {
	d.state.Standing = slices.DeleteFunc(d.state.Standing, func(s standing) bool { return s.ID == id })
}

// leave removes all that belongs to id and nothing else, or returns nil if nothing does.
func (v view) leave(id string, done bool) *draft {
	recorded := v.state.Term.Holder == id && !v.state.Term.Released
	if !recorded && v.holder() != id && v.state.place(id) < 0 {
		return nil
	}
	d := v.edit()
	d.withdraw(id)
	if v.holder() == id {
		d.setHolder("", time.Second)
	}
	if recorded {
		d.state.Term.Released = true
	}
	if recorded && done {
		d.state.Done = d.state.Term.Token
	}
	return d
}
