package protocol

// Role is how an election ended for one node.
type Role uint8

// The roles. Stuck is for a node that has proved that no leader can be chosen.
const (
	Undecided Role = iota
	Leader
	Defeated
	Stuck
)

// String returns the role's name in lower case.
func (r Role) String() string {
	return [...]string{"undecided", "leader", "defeated", "stuck"}[r]
}

// MarshalText writes the role by name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Verdict is a node's last word: its own role, and the leader's ID.
type Verdict struct {
	Role   Role
	Leader ID
}
