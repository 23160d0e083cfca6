package device

import (
	"context"
	"fmt"
	"runtime/debug"
)

// guard starts every goroutine of the daemon. Go runs no other goroutine's deferred calls when one panics, and that
// would leave a relay on. Under the guard, a panic or an error ends the context, and the pins follow the context.
type guard struct{ fail context.CancelCauseFunc }

// start runs work in a goroutine. The channel closes when it has ended.
func (g guard) start(work func() error) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := recovering(work); err != nil {
			g.fail(err)
		}
	}()
	return done
}

func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stopped by a fault in Seelatch itself; please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
