package cli

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	"github.com/spf13/pflag"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // as kubectl has it
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/kubernetes"
)

func init() {
	registerStore(storeKind{scheme: "kubernetes", form: "kubernetes://NAMESPACE", bind: bindKubernetes})
}

func bindKubernetes(flags *pflag.FlagSet) storeOpener {
	file := flags.String("kubeconfig", "", "Kubernetes: the kubeconfig `FILE` (default: KUBECONFIG, ~/.kube/config, or the pod's service account)")
	kubeContext := flags.String("context", "", "Kubernetes: the `NAME` of the context in the kubeconfig")
	return func(_ context.Context, request storeRequest) (primus.Store, error) {
		klog.SetSlogLogger(slog.New(slog.DiscardHandler)) // The store tells of every fault itself.
		rules := clientcmd.NewDefaultClientConfigLoadingRules()
		rules.ExplicitPath, rules.MigrationRules = *file, nil
		loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: *kubeContext})
		store, err := openKubernetes(loader, request)
		if clientcmd.IsEmptyConfig(err) {
			return nil, usagef("found no kubeconfig, and this is not a pod with a service account; give --kubeconfig FILE or set KUBECONFIG")
		}
		return store, usage(err)
	}
}

func openKubernetes(loader clientcmd.ClientConfig, request storeRequest) (primus.Store, error) {
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, err
	}
	namespace := strings.TrimSuffix(request.target, "/")
	if namespace == "" {
		if namespace, _, err = loader.Namespace(); err != nil {
			return nil, err
		}
	}
	client, err := newLeaseClient(config)
	if err != nil {
		return nil, err
	}
	return kubernetes.New(client, namespace, kubernetes.Name(request.name),
		kubernetes.Lease(cmp.Or(request.lease, kubernetes.DefaultLease)), kubernetes.Logger(request.log))
}

// leaseClient stands in for the generated client, whose package registers every type of
// every API group as a program starts, whichever command it runs.
type leaseClient struct{ client rest.Interface }

func (c leaseClient) RESTClient() rest.Interface { return c.client }

func newLeaseClient(config *rest.Config) (leaseClient, error) {
	scheme := runtime.NewScheme()
	if err := coordinationv1.AddToScheme(scheme); err != nil {
		return leaseClient{}, err
	}
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"}) // for the server's errors
	config.APIPath, config.GroupVersion, config.UserAgent = "/apis", &coordinationv1.SchemeGroupVersion, "primus"
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientFor(config)
	return leaseClient{client}, err
}
