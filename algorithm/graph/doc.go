// Package graph holds the elections that work on any connected network.
//
// Each type is the state of one node, a [protocol.Machine] for any of the drivers. Its
// comment says what it assumes, who wins and how many messages it takes.
package graph
