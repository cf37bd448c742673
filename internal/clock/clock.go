// Package clock reads a monotonic clock that keeps counting while the machine is suspended.
// Go's own clock and timers stop during suspend, so by them a term would still look valid
// on a laptop or virtual machine that slept through its end.
//
// Readings are comparable between the processes of one host.
package clock
