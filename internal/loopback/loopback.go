// Package loopback finds addresses for members that all run on this host.
package loopback

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// The ports tried lie below those that kernels give to outgoing connections, so that a
// member's port is still free when it restarts.
const (
	firstPort = 10000
	ports     = 22000
	tries     = 100
)

var given sync.Map

// FreeAddress returns an address on which nothing listens now, and never the same twice.
func FreeAddress() (string, error) {
	var err error
	for range tries {
		address := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(ports))
		if _, taken := given.LoadOrStore(address, true); taken {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", fmt.Errorf("found no free port on loopback: %w", err)
}
