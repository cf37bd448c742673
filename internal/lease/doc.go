// Package lease is the state machine of leadership in a group: one [Node] in each process,
// for any number of elections. It has no goroutine, socket, clock, disk or randomness.
//
// Promised: no two terms of an election are valid at once, and each has a greater token than
// the last, whatever happens to messages and processes. docs/promises.md has the rest, and
// the assumptions. Not promised: anything about a peer that lies.
//
// The driver's duties:
//
//  1. Make a node with [New] and call [Node.Start]. Call its methods one at a time, each
//     with a fresh reading of a clock that counts suspend in Out.Now. A reading must be taken
//     after the message that it comes with has arrived.
//  2. After each call, send the messages in order, and handle [Node.Events]. A message may
//     be dropped, for example when a link's queue is full.
//  3. Call [Node.Wake] at the time last given to Out.WakeAt.
//  4. Write each record given to Out.Save, atomically and durably, then call [Node.Saved].
//     No message depends on a write until then, so write in the background and hold
//     nothing back. Only one write is asked for at a time.
//  5. Report links with [Node.LinkUp] and [Node.LinkDown], and pass to [Node.Receive] only
//     what [Message.Validate] accepts. Nodes introduce themselves to each other.
//  6. Flush the links before closing them: the last step may have sent what others wait for.
//
// A client, such as a guard or a one-shot command, is a node without a name. It can do all
// that a member can except stand, vote and relay.
package lease
