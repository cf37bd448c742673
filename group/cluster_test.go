package group_test

import (
	"context"
	"flag"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/testenv/proxy"
)

// lease is long enough to outlast the pauses of a busy machine. A leader whose links are cut
// finds other paths with a quarter of it to spare.
const lease = group.DefaultLease

const job = "job"

func TestMain(m *testing.M) {
	// The tests mostly wait for leases to pass. But the short run has the race detector,
	// under which a handshake takes ten times as long, and many at once starve the renewals.
	flag.Parse()
	parallel := "24"
	if testing.Short() {
		parallel = "6"
	}
	_ = flag.Set("test.parallel", parallel)
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// cluster is members on loopback. Each dials each other through a proxy of its own, and
// every term is checked against those before it.
type cluster struct {
	*testing.T
	key     group.Key
	dir     string
	voters  []string
	direct  bool // no proxies
	address map[string]string
	wires   map[[2]string]*proxy.Proxy
	members map[string]*group.Member
	leave   map[string]func()
	begun   chan spell

	mu    sync.Mutex
	terms map[string]primus.Term // the latest of each election
}

// spell is one call of a member's work.
type spell struct {
	primus.Term
	name string
	ctx  context.Context
}

func newCluster(t *testing.T, voters ...string) *cluster {
	return &cluster{
		T: t, key: group.NewKey(), dir: t.TempDir(), voters: voters, address: map[string]string{},
		wires: map[[2]string]*proxy.Proxy{}, members: map[string]*group.Member{}, leave: map[string]func(){},
		begun: make(chan spell, 4096), terms: map[string]primus.Term{},
	}
}

// start returns a cluster of these voters, all ready.
func start(t *testing.T, voters ...string) *cluster {
	t.Parallel()
	c := newCluster(t, voters...)
	c.joinAll()
	return c
}

func (c *cluster) home(name string) string {
	if c.address[name] == "" {
		c.address[name] = must(loopback.FreeAddress())
	}
	return c.address[name]
}

func (c *cluster) wire(from, to string) *proxy.Proxy {
	pair := [2]string{from, to}
	if c.wires[pair] == nil {
		c.wires[pair] = proxy.Start(c, c.home(to))
	}
	return c.wires[pair]
}

func (c *cluster) config(name string) group.Config {
	config := group.Config{Name: name, Peers: group.Peers{}, Key: c.key, Lease: lease, StateDir: filepath.Join(c.dir, name)}
	config.Logger = slog.New(slog.NewTextHandler(c.Output(), nil)).With("member", name)
	for _, voter := range c.voters {
		if config.Peers[voter] = c.home(voter); voter != name && !c.direct {
			config.Peers[voter] = c.wire(name, voter).Addr()
		}
	}
	config.NoVote = config.Peers[name] == ""
	return config
}

func (c *cluster) join(config group.Config) *group.Member {
	c.Helper()
	m, err := group.Join(c.Context(), config)
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { m.Close() })
	c.members[config.Name] = m
	return m
}

func (c *cluster) joinAll(changes ...func(*group.Config)) {
	for _, name := range c.voters {
		config := c.config(name)
		for _, change := range changes {
			change(&config)
		}
		c.join(config)
	}
	c.ready(c.voters...)
}

func (c *cluster) client() *group.Client {
	client := must(group.Connect(c.config("")))
	c.Cleanup(func() { client.Close() })
	return client
}

// elsewhere gives a config a port and a folder of its own, as on another host.
func (c *cluster) elsewhere(config group.Config) group.Config {
	config.Listener, config.StateDir = must(net.Listen("tcp", "127.0.0.1:0")), c.TempDir()
	return config
}

func (c *cluster) ready(names ...string) {
	c.Helper()
	for _, name := range names {
		c.eventually(name+" is ready", func() bool { return c.members[name].Ready() == nil })
	}
}

func (c *cluster) eventually(what string, holds func() bool) {
	c.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			c.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (c *cluster) bounded() context.Context {
	ctx, cancel := context.WithTimeout(c.Context(), time.Minute)
	c.Cleanup(cancel)
	return ctx
}

// run has a member stand in an election until the returned function is called.
func (c *cluster) run(name, election string, options ...primus.Option) (leave func()) {
	ctx, cancel := context.WithCancel(c.Context())
	member, done := c.members[name], make(chan struct{})
	go func() {
		defer close(done)
		_ = primus.Run(ctx, member, election, func(ctx context.Context, term primus.Term) error {
			c.record(term)
			c.begun <- spell{term, name, ctx}
			<-ctx.Done()
			return nil
		}, append(options, primus.Logger(slog.New(slog.DiscardHandler)))...)
	}()
	leave = func() { cancel(); <-done }
	c.Cleanup(leave)
	return leave
}

func (c *cluster) stand(names ...string) {
	for _, name := range names {
		c.leave[name] = c.run(name, job)
	}
}

func (c *cluster) record(term primus.Term) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last, ok := c.terms[term.Election()]; ok && (last.Valid() || last.Token() >= term.Token()) {
		c.Errorf("term %d began after term %d, whose validity is %v", term.Token(), last.Token(), last.Valid())
	}
	c.terms[term.Election()] = term
}

func (c *cluster) next() spell {
	c.Helper()
	select {
	case s := <-c.begun:
		return s
	case <-time.After(time.Minute):
		c.Fatal("no term began")
		return spell{}
	}
}

// lead makes the first voter the leader, and the others candidates.
func (c *cluster) lead() spell {
	c.Helper()
	c.stand(c.voters[0])
	s := c.next()
	c.stand(c.voters[1:]...)
	return s
}

// keeps checks that a term's work goes on undisturbed for a while.
func (c *cluster) keeps(s spell, while time.Duration) {
	c.Helper()
	select {
	case <-s.ctx.Done():
	case <-time.After(while):
	}
	if s.ctx.Err() != nil {
		c.Fatalf("%s was told to stop: %v", s.name, context.Cause(s.ctx))
	}
}

// cut silences what one member sends to another, whichever dialled.
func (c *cluster) cut(from, to string) {
	c.wire(from, to).Cut(proxy.ToServer)
	c.wire(to, from).Cut(proxy.ToClient)
}

// cutAllBut silences both ways every link between voters for which keep is false.
func (c *cluster) cutAllBut(keep func(a, b string) bool) {
	for _, a := range c.voters {
		for _, b := range c.voters {
			if a != b && !keep(a, b) && !keep(b, a) {
				c.cut(a, b)
			}
		}
	}
}

func (c *cluster) heal() {
	for _, wire := range c.wires {
		wire.Heal()
	}
}

// shows waits until a store's status gives each named member a role and a reach.
func (c *cluster) shows(store primus.Store, want map[string]string) {
	c.Helper()
	c.eventually("the status is as wanted", func() bool {
		status, err := store.Status(c.bounded(), job)
		found := 0
		for _, m := range status.Members {
			if want[m.Name] == string(m.Role)+" "+string(m.Reach) {
				found++
			}
		}
		return err == nil && found == len(want)
	})
}
