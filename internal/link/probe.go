package link

import (
	"fmt"
	"runtime"
	"time"
)

// maxExtensions bounds how often a probe's limit is renewed.
const maxExtensions = 10

// Probe reports whether the peer answers within the limit, and closes the connection if
// not. Other frames are no answer: they may be the last words of a process that has died
// since, or come over a link that works one way only.
//
// To drop a link that is only busy would add a handshake to the load. So the limit is
// renewed once if frames still come, and whenever this process was itself kept waiting.
func (c *Conn) Probe(limit time.Duration) bool {
	answered := make(chan struct{})
	c.mu.Lock()
	c.heard.Store(false)
	c.probes = append(c.probes, answered)
	c.write(kindPing, nil)
	c.mu.Unlock()
	for extensions := range maxExtensions + 1 {
		began := time.Now()
		select {
		case <-answered:
			return true
		case <-c.closed:
			return false
		case <-time.After(limit):
		}
		runtime.Gosched() // A timer jumps the queue in which the reader may be waiting.
		if late := time.Since(began) > limit+max(limit/8, 5*time.Millisecond); !late && (extensions > 0 || !c.heard.Load()) {
			break
		}
	}
	select {
	case <-answered:
		return true
	default:
		_ = c.Drop(fmt.Errorf("no answer to a probe in %v", limit))
		return false
	}
}
