// Package check tries every schedule of a protocol.
package check
