package storetest

import "github.com/primus-election/primus"

// observe returns what m's Observe yields, and nil once that has ended.
func (r *rig) observe(m Member) <-chan *primus.Leader {
	news := make(chan *primus.Leader)
	r.running.Go(func() {
		defer close(news)
		for leader, err := range m.Observe(r.Context(), r.election) {
			if err != nil {
				return
			}
			select {
			case news <- &leader:
			case <-r.Context().Done():
			}
		}
	})
	return news
}

// observe: an observer hears the present state and then each leader once.
func observe(r *rig) {
	nobody := primus.Leader{Election: r.election}
	hear := func(news <-chan *primus.Leader, want primus.Leader) {
		r.Helper()
		got := receive(r, "news of the leader", news)
		if got != nil && *got == nobody && want != nobody { // A gap between terms may be told.
			got = receive(r, "news of the leader", news)
		}
		if got == nil || *got != want {
			r.Fatalf("Observe yielded %+v, want %+v", got, want)
		}
	}
	news := r.observe(r.c)
	hear(news, nobody)
	first := r.lead(r.a, primus.Advertise("http://a:80/ü?x=\"1\""))
	leader := primus.Leader{Election: r.election, Name: "a", Token: first.Token(), Advertise: "http://a:80/ü?x=\"1\""}
	hear(news, leader)
	hear(r.observe(r.b), leader)

	r.stand(r.b)
	r.undisturbed(first, r.lease/2) // Renewals are no news.
	r.resign(first)
	second := r.next("b")
	hear(news, primus.Leader{Election: r.election, Name: "b", Token: second.Token()})
	r.resign(second)
	hear(news, nobody)
}

// status: any member can tell who leads and who stands.
func status(r *rig) {
	shows := func(want primus.Leader) {
		r.Helper()
		r.eventually("Status names the leader \""+want.Name+"\"", func() bool {
			got, err := r.c.Status(r.bounded(), r.election)
			return err == nil && got.Leader == want
		})
	}
	shows(primus.Leader{Election: r.election})
	first := r.lead(r.a, primus.Advertise("a:80"))
	r.stand(r.b)
	shows(primus.Leader{Election: r.election, Name: "a", Token: first.Token(), Advertise: "a:80"})
	r.eventually("Status gives the roles", func() bool {
		return r.plays(r.c, r.a, primus.RoleLeader) && r.plays(r.c, r.b, primus.RoleCandidate)
	})
	if r.plays(r.c, r.c, primus.RoleCandidate) {
		r.Error("Status lists c as a candidate, but it does not stand")
	}
}
