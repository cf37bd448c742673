// Package complete holds the elections on networks in which every node is linked to every
// other, or to enough others to jump round a ring.
//
// Each type is the state of one node, a [protocol.Machine] for any of the drivers. Its
// comment says what it assumes, who wins and how many messages it takes.
package complete
