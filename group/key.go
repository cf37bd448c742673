package group

import "github.com/primus-election/primus/internal/link"

// Peers gives the address, as host:port, of each voter by its name.
type Peers = map[string]string

// ParsePeers reads a list such as "a=host-a:7400,b=host-b:7400". Commas, semicolons,
// spaces or new lines part the entries. A port left out is 7400, and a name left out is
// the host.
func ParsePeers(text string) (Peers, error) { return link.ParsePeers(text) }

// Key is a list of group secrets. A member proves the first and accepts any. It prints as
// fingerprints; its method Bytes returns the text of a key file.
type Key = link.Key

// NewKey returns a key of one random secret.
func NewKey() Key { return link.NewKey() }

// ParseKey reads the text of a key file.
func ParseKey(text []byte) (Key, error) { return link.ParseKey(text) }

// ReadKey reads a key file, and refuses one that other users can read or change.
func ReadKey(path string) (Key, error) { return link.ReadKey(path) }

// DefaultKeyFile returns where the key is kept when no file is named.
func DefaultKeyFile() (string, error) { return link.DefaultKeyFile() }

// DefaultKey reads the key at [DefaultKeyFile]. If there is none and every peer is on
// loopback, it makes one.
func DefaultKey(peers Peers) (Key, error) { return link.DefaultKey(peers) }
