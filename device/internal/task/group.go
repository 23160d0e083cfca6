// Package task starts the daemon's goroutines, and hands work between them without blocking.
package task

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Group starts every goroutine of the daemon. Go runs no other goroutine's deferred calls when one panics, and that
// would leave a relay on. In a Group, a panic or an error ends the context, and the pins follow the context.
type Group struct{ Fail context.CancelCauseFunc }

// Go runs work in a goroutine. The channel closes when it has ended.
func (g Group) Go(work func() error) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := Recover(work); err != nil {
			g.Fail(err)
		}
	}()
	return done
}

// Recover runs work, and turns a panic into an error.
func Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stopped by a fault in Seelatch itself; please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
