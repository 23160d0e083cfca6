package task

import (
	"context"
	"sync/atomic"
)

// Queue hands items to a goroutine of its own, so that a slow consumer holds nobody up.
type Queue[T any] struct {
	items   chan T
	stop    chan struct{}
	done    <-chan struct{}
	dropped atomic.Int64
}

// StartQueue starts a consumer, for which up to size items may wait.
func StartQueue[T any](g Group, size int, consume func(T)) *Queue[T] {
	q := &Queue[T]{items: make(chan T, size), stop: make(chan struct{})}
	q.done = g.Go(func() error {
		for {
			select {
			case item := <-q.items:
				consume(item)
			case <-q.stop:
				for len(q.items) > 0 {
					consume(<-q.items)
				}
				return nil
			}
		}
	})
	return q
}

// Offer never waits. If the queue is full, it drops the item and counts it.
func (q *Queue[T]) Offer(item T) {
	select {
	case q.items <- item:
	default:
		q.dropped.Add(1)
	}
}

// Put waits for room until ctx ends.
func (q *Queue[T]) Put(ctx context.Context, item T) {
	select {
	case q.items <- item:
	case <-ctx.Done():
		q.Offer(item)
	}
}

// Close lets the consumer finish: for as long as it needs until ctx ends, and briefly after that.
func (q *Queue[T]) Close(ctx context.Context) {
	close(q.stop)
	Await(ctx, q.done)
}

// Dropped counts the items that found no room.
func (q *Queue[T]) Dropped() int64 { return q.dropped.Load() }
