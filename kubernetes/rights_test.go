//go:build unix

package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/primus-election/primus"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/hosted/hostedtest/kubetest"
	"github.com/primus-election/primus/internal/testenv"
)

// post creates an object from YAML as the administrator, allowing no unknown field and no
// warning, and returns the answer.
func post(t *testing.T, path, object string) []byte {
	t.Helper()
	client := coordinationv1.NewForConfigOrDie(kubetest.Admin(h.Kubernetes(t).Address)).RESTClient()
	result := client.Post().AbsPath(path).Param("fieldValidation", "Strict").SetHeader("Content-Type", "application/yaml").Body([]byte(object)).Do(t.Context())
	if h.Check(t, result.Error()); len(result.Warnings()) > 0 {
		t.Errorf("%s: %v", path, result.Warnings())
	}
	answer, _ := result.Raw()
	return answer
}

// newNamespace returns one that warns of pods which break the strictest security standard.
func newNamespace(t *testing.T) string {
	name := h.Election()
	post(t, "/api/v1/namespaces", "metadata: {name: "+name+", labels: {pod-security.kubernetes.io/warn: restricted}}")
	return name
}

// apply creates each object of a manifest.
func apply(t *testing.T, namespace, manifest string) {
	t.Helper()
	for object := range strings.SplitSeq(manifest, "\n---\n") {
		var head struct{ APIVersion, Kind string }
		h.Check(t, yaml.Unmarshal([]byte(object), &head))
		root := "/apis/"
		if head.APIVersion == "v1" {
			root = "/api/"
		}
		post(t, root+head.APIVersion+"/namespaces/"+namespace+"/"+strings.ToLower(head.Kind)+"s", object)
	}
}

// asScheduler returns the configuration of the service account "scheduler".
func asScheduler(t *testing.T, namespace string) *rest.Config {
	var request struct{ Status struct{ Token string } }
	h.Check(t, json.Unmarshal(post(t, "/api/v1/namespaces/"+namespace+"/serviceaccounts/scheduler/token", "spec: {}"), &request))
	config := kubetest.Admin(h.Kubernetes(t).Address)
	config.BearerToken = request.Status.Token
	return config
}

func grant(t *testing.T, namespace, verb string) {
	apply(t, namespace, fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: %[1]s},
  rules: [{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [%[1]s]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %[1]s},
  roleRef: {kind: Role, name: %[1]s}, subjects: [{kind: ServiceAccount, name: scheduler}]}`, verb))
}

func TestTheManifestIsAcceptedAndItsRoleIsEnough(t *testing.T) {
	h.Slow(t)
	manifest, err := os.ReadFile(filepath.Join(testenv.Root(), "deploy", "kubernetes.yaml"))
	h.Check(t, err)
	namespace := newNamespace(t)
	apply(t, namespace, string(manifest))
	config := asScheduler(t, namespace)

	a := openWith(t, config, namespace, "a", h.Lease)
	first := h.Lead(t, a, "scheduler")
	b := openWith(t, config, namespace, "b", h.LongLease) // It learns of a release only if it may watch.
	won := h.Stand(t, b, "scheduler")
	h.Receive(t, "a renewal", first.Term().Changed())
	h.Release(t, first)
	second := h.Succeeds(t, won, first)
	h.Stand(t, a, "scheduler")
	h.Check(t, b.Ready())
	ended := second.Term().Changed()
	h.Check(t, a.Release(t.Context(), second.Term().Receipt(), false))
	h.Receive(t, "b's watch to end its term", ended)

	_, err = a.Status(t.Context(), "another")
	h.Refuses(t, err, "forbidden")
}

func TestMissingRightsAreNamed(t *testing.T) {
	h.Slow(t)
	namespace := newNamespace(t)
	apply(t, namespace, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: scheduler}}")
	config := asScheduler(t, namespace)
	a := openWith(t, config, namespace, "a", h.Lease)
	won := h.Campaign(t, a, "job")
	for _, verb := range []string{"get", "create", "update"} {
		h.Reports(t, a, "cannot "+verb+" the Lease "+namespace+"/job")
		h.Reports(t, a, "kubectl create role primus --namespace "+namespace+" --verb get,watch,create,update")
		grant(t, namespace, verb)
	}
	first := h.Receive(t, "a to lead", won)
	h.Eventually(t, "a to be ready", func() bool { return a.Ready() == nil })

	// Without the right to watch, a standby polls.
	won = h.Stand(t, openWith(t, config, namespace, "b", h.Lease), "job")
	h.Release(t, first)
	h.Succeeds(t, won, first)
}

func TestOtherCausesAreNamed(t *testing.T) {
	t.Parallel()
	config := kubetest.Admin(h.Kubernetes(t).Address)
	store := openWith(t, config, "nowhere", "a", h.Lease)
	h.Campaign(t, store, "job")
	h.Reports(t, store, `namespaces "nowhere" not found`)
	_, err := store.Campaign(t.Context(), "Nightly_Job", primus.Candidate{})
	h.Refuses(t, err, "lower-case letters")

	config.BearerToken = "expired"
	h.Reports(t, openWith(t, config, "default", "a", h.Lease), "does not accept these credentials")
}
