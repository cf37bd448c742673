package cli

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/topology"
)

// groupFlags are the flags of the store that needs no server.
type groupFlags struct {
	peers, keyFile, topology string
	config                   group.Config
	keyText                  []byte // once read, or as the wrapper sent it
}

func (g *groupFlags) bind(flags *pflag.FlagSet, member bool) storeOpener {
	flags.StringVar(&g.peers, "peers", "", "the voters of a group, as a `LIST` like a=host:port,b=host:port,c=host:port")
	flags.StringVar(&g.keyFile, "key-file", "", "the `FILE` with the group's key (default: in the user's config folder)")
	if member {
		flags.StringVar(&g.config.Listen, "listen", "", "the `ADDRESS` to listen on (default: this member's entry in --peers)")
		flags.BoolVar(&g.config.NoVote, "no-vote", false, "take part without being in --peers, and listen on no port")
		flags.StringVar(&g.config.StateDir, "state", "", "the `FOLDER` for a voter's state (default: in the user's state folder)")
		flags.StringVar(&g.topology, "topology", "", "link only to the neighbours in the graph in this `FILE`")
	}
	return func(ctx context.Context, request storeRequest) (primus.Store, error) {
		store, err := g.open(ctx, request)
		if errors.Is(err, group.ErrConfig) {
			return nil, usage(err)
		}
		return store, err
	}
}

func (g *groupFlags) open(ctx context.Context, request storeRequest) (store primus.Store, err error) {
	config := g.config
	config.Name, config.Lease, config.Logger = request.name, request.lease, request.log
	if config.Peers, err = group.ParsePeers(g.peers); err != nil {
		return nil, usagef("--peers: %w", err)
	}
	if config.Key, err = g.key(config.Peers); err != nil {
		return nil, usage(err)
	}
	g.keyText = config.Key.Bytes()
	if request.name == "" {
		return group.Connect(config)
	}
	if config.Topology, err = g.links(config.Peers); err != nil {
		return nil, usagef("--topology: %w", err)
	}
	return group.Join(ctx, config)
}

func (g *groupFlags) key(peers group.Peers) (group.Key, error) {
	switch {
	case g.keyText != nil:
		return group.ParseKey(g.keyText)
	case g.keyFile != "":
		return group.ReadKey(g.keyFile)
	}
	return group.DefaultKey(peers)
}

// links reads --topology. Drawing tools give nodes ids of their own, so a node whose label
// is a voter's name goes by that.
func (g *groupFlags) links(peers group.Peers) ([][2]string, error) {
	if g.topology == "" {
		return nil, nil
	}
	graph, err := topology.Load(g.topology, topology.Options{})
	if err != nil {
		return nil, err
	}
	name := func(node int32) string {
		if label := graph.NodeLabel(int(node)); peers[label] != "" {
			return label
		}
		return graph.NodeName(int(node))
	}
	links := [][2]string{}
	for link := range graph.EachLink {
		links = append(links, [2]string{name(link[0]), name(link[1])})
	}
	return links, nil
}
