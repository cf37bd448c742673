package etcd

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
)

// space is the prefix and an election's name. Every key under its queue is a candidate to
// etcd's own clients, so what else Primus keeps lies outside, but sorts just before it: one
// range, and so one watch, covers both.
type space string

func (s space) queue() string { return string(s) + "/" }

// term is the key that outlives the latest Primus term. Its value is held or released, and
// then that term's key. It tells a release, which is a deletion too, from any other deletion.
func (s space) term() string { return string(s) + ".~term" }

// heir is the key that asks the leader to step down. Its value is the successor's key.
func (s space) heir() string { return string(s) + ".~heir" }

// done is the key that is written when a job that runs once has been finished.
func (s space) done() string { return string(s) + ".~done" }

func (s space) first() string { return string(s) + ".~" }

func (s space) all() clientv3.OpOption { return clientv3.WithRange(string(s) + "0") }

// The two beginnings of the term key's value.
const (
	held     = "held "
	released = "released "
)

const formatVersion = 1

// ticket is the key of a Primus candidate, SPACE/LEASE.primusVERSION.TTLs.SERIAL[.NAME]. Its
// value is what etcd's own observers show: the advertised value if there is one, with the
// name in the key, and otherwise the name.
type ticket struct {
	space   space
	lease   clientv3.LeaseID
	version int
	ttl     time.Duration
	serial  int64
	name    string
}

func (t ticket) key() string {
	key := fmt.Sprintf("%s%x.primus%d.%ds.%d", t.space.queue(), int64(t.lease), t.version, t.ttl/time.Second, t.serial)
	if t.name != "" {
		key += "." + url.PathEscape(t.name)
	}
	return key
}

// parseTicket reports false for a key that Primus did not make. Of a ticket in a newer
// format it reads only the version.
func parseTicket(key string) (t ticket, ok bool) {
	slash := strings.LastIndexByte(key, '/')
	fields := strings.SplitN(key[slash+1:], ".", 5)
	if slash < 0 || len(fields) < 2 || !strings.HasPrefix(fields[1], "primus") {
		return ticket{}, false
	}
	if t.version, _ = strconv.Atoi(fields[1][len("primus"):]); t.version > formatVersion {
		return t, true
	}
	fields = append(fields, "", "", "")
	// A field that does not parse makes the comparison below fail.
	lease, _ := strconv.ParseInt(fields[0], 16, 64)
	t.space, t.lease = space(key[:slash]), clientv3.LeaseID(lease)
	t.ttl, _ = time.ParseDuration(fields[2])
	t.serial, _ = strconv.ParseInt(fields[3], 10, 64)
	t.name, _ = url.PathUnescape(fields[4])
	return t, t.version == formatVersion && t.ttl > 0 && t.key() == key
}
