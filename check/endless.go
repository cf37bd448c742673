package check

import (
	"slices"

	"github.com/primus-election/primus/election"
)

// endless looks for steps at the end of the trail that can be repeated for ever: they leave
// every node as they found it, and the messages that they need. That covers a cycle, and a
// run that piles up messages and so never meets a state twice.
func (w *world) endless() *election.Violation {
	changed, gain := make([]bool, len(w.locals)), make([]int, len(w.links))
	obstacles, total := 0, 0 // nodes that are changed and links that have lost; messages gained
	count := func(link, by int) {
		obstacles -= one(gain[link] < 0)
		gain[link], total = gain[link]+by, total+by
		obstacles += one(gain[link] < 0)
	}
	for i, s := range slices.Backward(w.trail) {
		if !s.from.awake {
			break
		}
		index := s.from.node.index
		obstacles -= one(changed[index])
		changed[index] = s.from != w.locals[index]
		obstacles += one(changed[index])
		count(s.link(), -1)
		for _, send := range s.outcome.sends {
			count(send.link, 1)
		}
		if obstacles > 0 || !slices.Contains(w.deliverable(s.link()), s.msg) || !w.repeatable(w.trail[i:]) {
			continue
		}
		growth := ""
		if total > 0 {
			growth = ", with ever more messages under way"
		}
		return election.Violate(election.EndlessRun, "the run can repeat its last %s for ever%s", stepsInWords(len(w.trail)-i), growth)
	}
	return nil
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// repeatable reports whether the links can feed a loop for ever, given that none shrinks by it.
func (w *world) repeatable(loop []step) bool {
	taken, sent := map[int][]*message{}, map[int][]*message{}
	for _, s := range loop {
		taken[s.link()] = append(taken[s.link()], s.msg)
		for _, send := range s.outcome.sends {
			sent[send.link] = append(sent[send.link], send.msg)
		}
	}
	for link, wanted := range taken {
		if w.options.Unordered && !covers(sent[link], wanted) || !w.options.Unordered && !feeds(w.links[link].waiting(), sent[link], wanted) {
			return false
		}
	}
	return true
}

// covers reports whether each message is sent at least as often as it is wanted.
func covers(sent, wanted []*message) bool {
	spare := map[*message]int{}
	for _, msg := range sent {
		spare[msg]++
	}
	for _, msg := range wanted {
		if spare[msg]--; spare[msg] < 0 {
			return false
		}
	}
	return true
}

// feeds reports whether waiting, and then sent over and over, is wanted over and over. Two
// periodic sequences that agree for the sum of their periods agree for ever (Fine and Wilf).
func feeds(waiting, sent, wanted []*message) bool {
	for i, msg := range slices.Concat(waiting, slices.Repeat(sent, 2)) {
		if msg != wanted[i%len(wanted)] {
			return false
		}
	}
	return true
}
