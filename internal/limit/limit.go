// Package limit keeps a command within its time and memory, in two layers.
//
// The analyses of one command share a deadline, so that they end in time for a
// result: see [Analysis]. A [Watchdog] bounds all else, such as loading, which
// has no partial result to give.
package limit

import (
	"context"
	"errors"
	"time"
)

// Deadline returns the time by which all the analyses that begin now are to
// have ended. It leaves room for the result before twice the timeout.
func Deadline(timeout time.Duration) time.Time {
	return time.Now().Add(max(min(timeout, longest)/2*3, 2*time.Second))
}

// longest keeps multiples of a timeout from overflowing.
const longest = 1 << 60

// Share returns the time for one analysis: its timeout, but only two thirds of what
// is left before a deadline, so that a later one gets some. The zero deadline is none.
func Share(timeout time.Duration, deadline time.Time) time.Duration {
	if deadline.IsZero() {
		return timeout
	}
	return min(timeout, time.Until(deadline)/3*2)
}

// Analysis returns a context that ends after the [Share] of one analysis.
func Analysis(ctx context.Context, timeout time.Duration, deadline time.Time) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, Share(timeout, deadline))
}

// afterInterrupt is how long someone who has pressed Ctrl-C will wait for a partial result.
const afterInterrupt = 2 * time.Second

// Overtime returns a context that ends some time after ctx, for making a result of what an analysis has found.
func Overtime(ctx context.Context, extra time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			extra = min(extra, afterInterrupt)
		}
		time.AfterFunc(extra, cancel)
	})
	return later, func() { forget(); cancel() }
}
