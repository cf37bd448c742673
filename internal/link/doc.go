// Package link carries frames between the holders of a group key.
//
// Promised: every link is TLS 1.3 on which both ends have proved a key that the other
// accepts; the frames of one connection arrive whole and in order; sending never blocks;
// and what a stranger or a stuck peer can cost in memory, time and log lines is bounded.
//
// Not promised: delivery. Frames in flight are lost with their connection, and
// [Endpoint.Keep] makes a new one. Holders of the key are trusted, so a name in a hello is
// taken at its word.
//
// The caller's duties:
//
//  1. Call [Conn.Receive] on each connection, from one goroutine, until it fails. Probes
//     are answered there, and a farewell is completed there.
//  2. Close the [Endpoint], which delivers what was sent before it hangs up.
package link
