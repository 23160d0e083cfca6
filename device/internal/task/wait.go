package task

import (
	"context"
	"time"
)

// Grace is how long the daemon waits for anything as it stops. The pins are safe by then.
const Grace = 2 * time.Second

// Ended returns a context that has ended, which limits Await to Grace.
func Ended() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

// Await waits for done: without limit until ctx ends, and for Grace after that.
func Await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(Grace):
		}
	}
}

// ReplaceLatest puts an item in a channel of one, and returns the one that was still waiting there, if any was.
// There must be no other sender.
func ReplaceLatest[T any](mailbox chan T, item T) (stale T, replaced bool) {
	select {
	case stale = <-mailbox:
		replaced = true
	default:
	}
	mailbox <- item
	return stale, replaced
}

// Receive reports false if the channel is closed or ctx has ended.
func Receive[T any](ctx context.Context, from <-chan T) (item T, ok bool) {
	select {
	case item, ok = <-from:
	case <-ctx.Done():
	}
	return item, ok
}

// SleepUntil returns early if ctx ends.
func SleepUntil(ctx context.Context, when time.Time) {
	if wait := time.Until(when); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}
