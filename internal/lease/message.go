package lease

import "time"

// Limits of one message. A step with more to say sends several.
const (
	// MaxItems is the most items in a request, and votes in an answer.
	MaxItems = 256
	// MaxLinks is the most links that a node names.
	MaxLinks = 1024
	// MaxMessageSize is above the size in CBOR of every valid message.
	MaxMessageSize = 1 << 20

	maxSuccession = 4
)

// Message is what crosses a link: exactly one of a hello, a request and an answer. Several
// messages may share their parts, so nothing may change one.
type Message struct {
	Hello   *Peer    `cbor:"1,keyasint,omitempty"`
	Request *Request `cbor:"2,keyasint,omitempty"`
	Answer  *Answer  `cbor:"3,keyasint,omitempty"`
	// Relayed is set unless the message comes straight from its author.
	Relayed bool `cbor:"4,keyasint,omitempty"`
}

// Peer is the author of a message.
type Peer struct {
	Name        string      `cbor:"1,keyasint,omitempty"`
	Incarnation Incarnation `cbor:"2,keyasint"`
	// Floor is a token that every claim, in any election, must now exceed.
	Floor int64 `cbor:"3,keyasint,omitempty"`
	// Links counts the author's links, by each of which a flood would reach it.
	Links uint16 `cbor:"4,keyasint,omitempty"`
}

// Request spreads to every node as a wave, and every node answers it.
type Request struct {
	From Peer `cbor:"1,keyasint"`
	// Round counts the author's requests from 1.
	Round uint64 `cbor:"2,keyasint"`
	// Lease is the length of the grants asked for.
	Lease time.Duration `cbor:"3,keyasint"`
	// List is a digest of the author's list of voters.
	List uint64 `cbor:"4,keyasint"`
	// Roster numbers the set of nodes that the author reaches directly, to which nobody need
	// forward the request; 0 is the empty set. Direct spells the set out, except on
	// renewals once everyone has it.
	Roster uint64        `cbor:"5,keyasint,omitempty"`
	Direct []Incarnation `cbor:"6,keyasint,omitempty"`
	// Wide asks relays to spare no link, since the author's last request found no
	// majority, although the network is not slow.
	Wide bool `cbor:"7,keyasint,omitempty"`
	// Able says that the author has just become able to grant.
	Able bool `cbor:"8,keyasint,omitempty"`
	// Items is empty in a roll call.
	Items []Item `cbor:"9,keyasint,omitempty"`
}

// Op is what an item asks for.
type Op uint8

// The operations.
const (
	// OpSurvey asks who leads, and how soon each voter could grant a claim.
	OpSurvey Op = iota
	// OpClaim asks for a grant to a new term.
	OpClaim
	// OpRenew asks for a grant to a term that is running.
	OpRenew
	// OpRelease draws attention to the item's Ended or Dropped.
	OpRelease
	// OpPlead asks the leader to step down.
	OpPlead
	// OpCensus is a survey whose answers also name each member's neighbours.
	OpCensus
)

// Item is the part of a request that concerns one election.
type Item struct {
	Election string `cbor:"1,keyasint"`
	Op       Op     `cbor:"2,keyasint,omitempty"`
	// Token is that of the term claimed, renewed or pleaded with.
	Token int64 `cbor:"3,keyasint,omitempty"`
	News  News  `cbor:"4,keyasint,omitzero"`
	// Dropped is the token of the last claim that the author gave up.
	Dropped   int64  `cbor:"5,keyasint,omitempty"`
	Advertise string `cbor:"6,keyasint,omitempty"`
	// Succession is a leader's list of the best candidates, in order.
	Succession []Rank `cbor:"7,keyasint,omitempty"`
	// Heir is the candidate for which a plea is made, if any.
	Heir string `cbor:"8,keyasint,omitempty"`
}

// News is what every item and vote tells about its author's view of an election.
type News struct {
	// High is the highest token known.
	High     int64 `cbor:"1,keyasint,omitempty"`
	Standing bool  `cbor:"2,keyasint,omitempty"`
	Priority int   `cbor:"3,keyasint,omitempty"`
	Preempt  bool  `cbor:"4,keyasint,omitempty"`
	// Ended is the last term known to be released, and Heir the candidate that it favoured.
	// A claim thus carries the release that it follows. Renewals leave both out.
	Ended Term   `cbor:"5,keyasint,omitzero"`
	Heir  string `cbor:"6,keyasint,omitempty"`
	// Done is the token of the last term that finished the job, DoneAgo ago.
	Done    int64         `cbor:"7,keyasint,omitempty"`
	DoneAgo time.Duration `cbor:"8,keyasint,omitempty"`
}

// Rank places a candidate: the highest priority first, and then by name.
type Rank struct {
	Name        string      `cbor:"1,keyasint"`
	Incarnation Incarnation `cbor:"2,keyasint"`
	Priority    int         `cbor:"3,keyasint,omitempty"`
}

// Answer is one node's reply to a request. It travels back along the links that the
// request came by.
type Answer struct {
	From Peer `cbor:"1,keyasint"`
	// To and Round echo the request.
	To    Incarnation `cbor:"2,keyasint"`
	Round uint64      `cbor:"3,keyasint"`
	// Lease is the longest grant that the author gives, or 0 if it is no voter.
	Lease time.Duration `cbor:"4,keyasint,omitempty"`
	// Age is the time since the author started.
	Age      time.Duration `cbor:"5,keyasint,omitempty"`
	Starting bool          `cbor:"6,keyasint,omitempty"`
	// Voters is a voter's list, where it differs from the request's.
	Voters []string `cbor:"7,keyasint,omitempty"`
	// NoRoster asks for the next renewal to spell its roster out.
	NoRoster bool `cbor:"8,keyasint,omitempty"`
	// Neighbours lists, for a census, the members that the author reaches directly.
	Neighbours []Incarnation `cbor:"9,keyasint,omitempty"`
	// Votes has one entry for each item, except from a client.
	Votes []Vote `cbor:"10,keyasint,omitempty"`
}

// Verdict is a node's decision on an item.
type Verdict uint8

// The verdicts.
const (
	// Abstain is the verdict of a node that has no say, or cannot tell when it will have.
	Abstain Verdict = iota
	// Yes grants a claim or a renewal; to a survey, it says that a claim would be granted.
	Yes
	// Later refuses until the vote's Wait has passed.
	Later
	// TooLow refuses a claim only for its token.
	TooLow
	// NoHeir is a leader's refusal of a plea, for want of the candidate.
	NoHeir
)

// Vote is the part of an answer that concerns one item, whose first three fields it echoes.
type Vote struct {
	Election string        `cbor:"1,keyasint"`
	Op       Op            `cbor:"2,keyasint,omitempty"`
	Token    int64         `cbor:"3,keyasint,omitempty"`
	News     News          `cbor:"4,keyasint,omitzero"`
	Verdict  Verdict       `cbor:"5,keyasint,omitempty"`
	Wait     time.Duration `cbor:"6,keyasint,omitempty"`
	// Leader is the live leader that the author knows of. Votes on renewals leave it out.
	Leader Sighting `cbor:"7,keyasint,omitzero"`
}

// Sighting reports a leader, and how much longer it is believed to lead.
type Sighting struct {
	Term      Term          `cbor:"1,keyasint"`
	Name      string        `cbor:"2,keyasint"`
	Advertise string        `cbor:"3,keyasint,omitempty"`
	Left      time.Duration `cbor:"4,keyasint"`
}
