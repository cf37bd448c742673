// Package ring holds the elections on rings.
//
// Each type is the state of one node, a [protocol.Machine] for any of the drivers. Its
// comment says what it assumes, who wins and how many messages it takes, where n is the
// number of nodes, lg is the logarithm to base 2, and the best ID is the smallest.
//
// On an oriented ring, port [protocol.Next] of every node leads the same way round. A one-way
// ring is an oriented one on which only that port sends. Unless a comment says otherwise, IDs
// are distinct, no node knows n, links may reorder, and the result is spread by one more lap
// of n announcements.
package ring
