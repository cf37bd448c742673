package lease

import (
	"hash/fnv"
	"slices"
	"time"
)

// pledge is one voter's word: a grant, or its willingness to give one.
type pledge struct {
	voter  string
	voters []string      // its list, if that is not this node's
	from   time.Duration // when it is willing
	until  time.Duration
	length time.Duration // of a grant
}

// pledges holds at most one for each name, however many processes use it.
type pledges []pledge

func (ps *pledges) find(a *Answer) *pledge {
	i := slices.IndexFunc(*ps, func(p pledge) bool { return p.voter == a.From.Name })
	if i < 0 {
		i = len(*ps)
		*ps = append(*ps, pledge{voter: a.From.Name})
	}
	(*ps)[i].voters = a.Voters
	return &(*ps)[i]
}

func (ps *pledges) expire(now time.Duration) {
	*ps = slices.DeleteFunc(*ps, func(p pledge) bool { return p.until <= now })
}

// agreed returns the greatest value that is reached by a majority of this node's list, and of
// the list of each of its voters that pledged, or -never. The other lists stop a node whose
// own has fallen two changes behind.
func (n *Node) agreed(ps pledges, value func(*pledge) time.Duration) time.Duration {
	result := majorityValue(n.voters, ps, value)
	var last []string
	for i := range ps {
		if p := &ps[i]; len(p.voters) > 0 && listed(n.voters, p.voter) && !slices.Equal(p.voters, last) {
			last = p.voters
			result = min(result, majorityValue(last, ps, value))
		}
	}
	return result
}

func majorityValue(voters []string, ps pledges, value func(*pledge) time.Duration) time.Duration {
	need := majority(voters)
	if len(ps) < need {
		return -never
	}
	values := make([]time.Duration, 0, MaxVoters)
	for i := range ps {
		if listed(voters, ps[i].voter) {
			values = append(values, value(&ps[i]))
		}
	}
	if len(values) < need {
		return -never
	}
	slices.Sort(values)
	return values[len(values)-need]
}

func majority(voters []string) int { return len(voters)/2 + 1 }

// majorityOf reports whether present is true of most voters.
func (n *Node) majorityOf(present func(voter string) bool) bool {
	count := 0
	for _, voter := range n.voters {
		if present(voter) {
			count++
		}
	}
	return count >= majority(n.voters)
}

func listed(voters []string, name string) bool {
	_, ok := slices.BinarySearch(voters, name)
	return ok
}

func digest(voters []string) uint64 {
	h := fnv.New64a()
	for _, name := range voters {
		h.Write(append([]byte{byte(len(name))}, name...))
	}
	return h.Sum64()
}
