package group

import "slices"

// adjacent returns the names that the topology pairs with one.
func (c *Config) adjacent(name string) []string {
	var names []string
	for _, pair := range c.Topology {
		if i := slices.Index(pair[:], name); i >= 0 {
			names = append(names, pair[1-i])
		}
	}
	return names
}

// mayLink reports whether this member may be linked to another. The topology says nothing
// of those that it leaves out: clients, and members that have joined since it was drawn.
func (c *Config) mayLink(other string) bool {
	theirs := c.adjacent(other)
	return len(theirs) == 0 || other == c.Name || slices.Contains(theirs, c.Name)
}

// checkTopology demands a path from this member to every voter.
func (c *Config) checkTopology() error {
	if c.Topology == nil {
		return nil
	}
	reached := map[string]bool{c.Name: true}
	for queue := []string{c.Name}; len(queue) > 0; queue = queue[1:] {
		for _, next := range c.adjacent(queue[0]) {
			// Only voters listen, so a link needs one at either end.
			if !reached[next] && (c.Peers[next] != "" || c.Peers[queue[0]] != "") {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	if lost := slices.DeleteFunc(c.voters(), func(name string) bool { return reached[name] }); len(lost) > 0 {
		return wrong("the topology has no path from %q to %s; name its nodes as the members, and give each link a voter at one end", c.Name, listNames(lost))
	}
	return nil
}
