package cli

import (
	"context"
	"runtime"
	"sync"

	"seelatch/engine"
	"seelatch/modelpack"
)

// detectParallel runs work for each of n photos on all cores, with a Detector for each core, and passes what it returns
// to use, in order and on the caller's goroutine. It stops at use's first error.
func detectParallel[T any](ctx context.Context, pack *modelpack.Pack, n int, work func(*engine.Detector, int) T, use func(int, T) error) error {
	cores := min(n, runtime.GOMAXPROCS(0))
	ahead := 4 * cores // how far the work may get ahead of its use
	jobs, results := make(chan int, ahead), make([]chan T, ahead)
	for i := range results {
		results[i] = make(chan T, 1)
		if i < n {
			jobs <- i
		}
	}
	ctx, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(jobs)
	defer stop()
	for range cores {
		workers.Go(func() {
			detector := engine.New(pack, engine.Options{NoReuse: true})
			for i := range jobs {
				if ctx.Err() == nil {
					results[i%ahead] <- work(detector, i)
				}
			}
		})
	}
	for i := range n {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case result := <-results[i%ahead]:
			if err := use(i, result); err != nil {
				return err
			}
		}
		if i+ahead < n {
			jobs <- i + ahead
		}
	}
	return nil
}
