package cli

import (
	"context"
	"log/slog"
	"time"

	"github.com/spf13/pflag"

	"github.com/primus-election/primus"
)

// storeKind is one scheme of --store.
type storeKind struct {
	scheme string // "etcd"
	form   string // "etcd://HOST:PORT,...", for help and errors
	// bind defines the kind's own flags and returns what opens a store from them. The flags
	// also get PRIMUS_* variables, reach the guard through its pipe, and are refused with
	// any other store. Each must accept what its Value.String returns, so no slices.
	bind func(flags *pflag.FlagSet) storeOpener
}

// storeOpener opens a store without waiting for its server. Closing the store closes all
// that was opened for it. A wrong call is marked with usage.
type storeOpener func(ctx context.Context, request storeRequest) (primus.Store, error)

// storeRequest is what the flags that all stores share ask for.
type storeRequest struct {
	target string        // --store after "://"
	name   string        // empty for a client that never stands: status, watch, handover, the guard
	lease  time.Duration // 0 for the store's default
	log    *slog.Logger
}

var storeKinds []storeKind

// registerStore adds a scheme to --store. Each store's file calls it from init.
func registerStore(kind storeKind) { storeKinds = append(storeKinds, kind) }
