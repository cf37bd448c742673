package group_test

import (
	"io"
	"net"
	"strconv"
	"testing"
	"time"
)

// The group may be behind the last address, and must be found before the voter's wait is over.
func TestSilentVotersDoNotHoldUpTheDialsToOthers(t *testing.T) {
	t.Parallel()
	const silent = 8
	c := newCluster(t, "a")
	config, events := c.config("a"), make(chan string, 100)
	config.Lease = 20 * time.Second
	for i := range silent {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		config.Peers["v"+strconv.Itoa(i)] = listener.Addr().String()
		go func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				events <- "dialled"
				_, _ = io.Copy(io.Discard, conn)
				events <- "gave up"
			}
		}()
	}
	c.join(config)
	for dials := range silent {
		if <-events != "dialled" {
			t.Fatalf("only %d of %d voters were dialled before the first dial timed out", dials, silent)
		}
	}
}
