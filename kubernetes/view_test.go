package kubernetes

import (
	"errors"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/typed/coordination/v1/fake"

	"github.com/primus-election/primus"
)

const format1 = `{"version":1,"term":{"holder":"host_1_R4ND0M","token":41,"leaseNanoseconds":15000000000,` +
	`"advertise":"10.0.0.1:80","renewals":9,"heir":"b_X"},"done":7,"standing":[{"id":"b_X","until":99999999999},{"id":"dead_Y","until":1}]}`

func viewOf(version, text string) view {
	return newView("job", &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{ResourceVersion: version, Annotations: map[string]string{annotation: text}},
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: new("host_1_R4ND0M"), LeaseDurationSeconds: new(int32(16))},
	})
}

func TestStoredFormats(t *testing.T) {
	status, err := viewOf("50", format1).Status()
	want := primus.Leader{Election: "job", Name: "host_1", Token: 41, Advertise: "10.0.0.1:80"}
	if err != nil || status.Leader != want || len(status.Members) != 2 || status.Members[1].Name != "b" {
		t.Errorf("format 1 reads as %+v, %v", status, err)
	}
	if _, err := viewOf("50", `{"term":[],"version":2}`).Status(); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("format 2 gives %v", err)
	}
	for _, version := range []string{"9007199254740992", "abc", "0"} {
		if _, err := viewOf(version, format1).Status(); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("resourceVersion %s gives %v", version, err)
		}
	}
}

func FuzzAnnotation(f *testing.F) {
	f.Add(format1)
	f.Add(`{"version":1,"term":{"holder":7}}`)
	f.Fuzz(func(t *testing.T, text string) {
		v := viewOf("50", text)
		if _, err := v.Status(); err != nil {
			return
		}
		claimed := newView("job", v.edit().acquire(record{Holder: "a_X", Token: 50, Lease: time.Minute}).finish())
		if status, err := claimed.Status(); err != nil || status.Name != "a" || status.Token != 50 {
			t.Errorf("after a claim the status is %+v, %v", status, err)
		}
	})
}

func TestAFakeClientIsRefused(t *testing.T) {
	if _, err := New(&fake.FakeCoordinationV1{}, "default"); err == nil || !strings.Contains(err.Error(), "primustest") {
		t.Errorf("got %v, want a pointer to primustest", err)
	}
}
