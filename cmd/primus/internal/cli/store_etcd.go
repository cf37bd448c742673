package cli

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/etcd"
)

func init() {
	registerStore(storeKind{scheme: "etcd", form: "etcd://HOST:PORT,...", bind: bindEtcd})
}

// etcdFlags are etcdctl's flags for credentials, and the prefix.
type etcdFlags struct {
	etcdctl *pflag.FlagSet
	secure  clientv3.SecureConfig
	auth    clientv3.AuthConfig
	prefix  string
}

func bindEtcd(flags *pflag.FlagSet) storeOpener {
	e := &etcdFlags{etcdctl: pflag.NewFlagSet("", pflag.ContinueOnError)}
	e.etcdctl.StringVar(&e.secure.Cacert, "cacert", "", "etcd: trust the certificates in this `FILE`")
	e.etcdctl.StringVar(&e.secure.Cert, "cert", "", "etcd: the `FILE` with the client's certificate")
	e.etcdctl.StringVar(&e.secure.Key, "key", "", "etcd: the `FILE` with the client's private key")
	e.etcdctl.BoolVar(&e.secure.InsecureTransport, "insecure-transport", true, "etcd: use no TLS unless another flag calls for it")
	e.etcdctl.BoolVar(&e.secure.InsecureSkipVerify, "insecure-skip-tls-verify", false, "etcd: accept any server's certificate")
	e.etcdctl.StringVar(&e.auth.Username, "user", "", "etcd: log in as `NAME[:PASSWORD]`")
	e.etcdctl.StringVar(&e.auth.Password, "password", "", "etcd: the `PASSWORD`; ETCDCTL_PASSWORD keeps it out of the process list")
	e.etcdctl.StringVar(&e.auth.Token, "auth-jwt-token", "", "etcd: log in with this `JWT`")
	flags.AddFlagSet(e.etcdctl)
	flags.StringVar(&e.prefix, "etcd-prefix", "", "etcd: put this `TEXT` before every key, such as /jobs/")
	return e.open
}

func (e *etcdFlags) open(_ context.Context, request storeRequest) (primus.Store, error) {
	if err := e.readVariables(); err != nil {
		return nil, err
	}
	endpoints, err := e.endpoints(cmp.Or(request.target, os.Getenv("ETCDCTL_ENDPOINTS")))
	if err != nil {
		return nil, err
	}
	client, err := e.connect(endpoints)
	if err != nil {
		return nil, usagef("etcd: %w", err)
	}
	store, err := etcd.New(client, etcd.Name(request.name), etcd.Lease(cmp.Or(request.lease, etcd.DefaultLease)),
		etcd.Prefix(e.prefix), etcd.Logger(request.log))
	if err != nil {
		client.Close()
		return nil, usage(err)
	}
	return etcdStore{store, client}, nil
}

// readVariables fills in from ETCDCTL_* what neither a flag nor a PRIMUS_* variable has set.
func (e *etcdFlags) readVariables() (err error) {
	e.etcdctl.VisitAll(func(flag *pflag.Flag) {
		variable := "ETCDCTL_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !flag.Changed && flag.Value.Set(value) != nil {
			err = usagef("%s must be true or false, not %q", variable, value)
		}
	})
	return err
}

// endpoints reads a list of HOST[:PORT], each of which may begin with http:// or https://.
func (e *etcdFlags) endpoints(list string) (endpoints []string, _ error) {
	plain := false
	for _, entry := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if !strings.Contains(entry, "://") {
			entry = "etcd://" + entry
		}
		u, err := url.Parse(entry)
		switch {
		case strings.Contains(entry, "@"):
			return nil, usagef("give etcd's user with --user or ETCDCTL_USER, not in --store")
		case err != nil || u.Hostname() == "" || u.Scheme != "etcd" && u.Scheme != "http" && u.Scheme != "https":
			return nil, usagef("%q is not an endpoint of etcd; write etcd://HOST:PORT,HOST:PORT", entry)
		case u.Path != "" && u.Path != "/" || u.RawQuery != "" || u.Fragment != "":
			return nil, usagef("an endpoint of etcd is only HOST:PORT, not %q; for a prefix of the keys, use --etcd-prefix", entry)
		}
		plain = plain || u.Scheme == "http"
		e.secure.InsecureTransport = e.secure.InsecureTransport && u.Scheme != "https"
		endpoints = append(endpoints, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "2379")))
	}
	switch {
	case len(endpoints) == 0:
		return nil, usagef("say where etcd is: --store etcd://HOST:PORT,..., or set ETCDCTL_ENDPOINTS")
	case plain && e.secure != clientv3.SecureConfig{InsecureTransport: true}:
		return nil, usagef("an endpoint of etcd begins with http://, but other settings ask for TLS; leave out one or the other")
	}
	return endpoints, nil
}

// connect makes a client without waiting for the cluster.
func (e *etcdFlags) connect(endpoints []string) (*clientv3.Client, error) {
	user, password := e.auth.Username, e.auth.Password
	if password == "" {
		user, password, _ = strings.Cut(user, ":")
	}
	if (user == "") != (password == "") || user != "" && e.auth.Token != "" {
		return nil, errors.New("give --user with its password (--password or ETCDCTL_PASSWORD), or else --auth-jwt-token")
	}
	// Pings take a frozen member out of the rotation. gRPC allows none more often than this.
	spec := clientv3.ConfigSpec{Endpoints: endpoints, Secure: &e.secure, KeepAliveTime: 10 * time.Second, KeepAliveTimeout: 5 * time.Second}
	config, err := clientv3.NewClientConfig(&spec, zap.NewNop())
	if err != nil {
		return nil, err
	}
	config.Logger, config.Token = zap.NewNop(), e.auth.Token
	config.DialOptions = []grpc.DialOption{grpc.WithConnectParams(grpc.ConnectParams{
		Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 2, Jitter: 0.2, MaxDelay: time.Second},
		MinConnectTimeout: 10 * time.Second,
	})}
	if user == "" {
		return clientv3.New(*config)
	}
	return loginOnDemand(*config, user, password)
}

// loginOnDemand makes a client that logs in whenever the cluster refuses its token, and
// starts it with a bad one: given a password, clientv3.New would fail during an outage.
// Logins use a connection without a token, since etcd 3.4 refuses one that has a stale token.
func loginOnDemand(config clientv3.Config, user, password string) (*clientv3.Client, error) {
	tokenless := config
	config.Token = "none.0"
	client, err := clientv3.New(config)
	if err != nil {
		return nil, err
	}
	logins, err := clientv3.New(tokenless)
	if err != nil {
		client.Close()
		return nil, err
	}
	context.AfterFunc(client.Ctx(), func() { logins.Close() })
	client.Auth, client.Token, client.Username, client.Password = logins.Auth, "", user, password
	return client, nil
}

// etcdStore closes its client too.
type etcdStore struct {
	primus.Store
	client *clientv3.Client
}

func (s etcdStore) Close() error {
	defer s.client.Close()
	return s.Store.Close()
}
