package device

import (
	"context"
	"sync/atomic"
	"time"
)

// grace is how long the daemon waits for anything as it stops. The pins are safe by then.
const grace = 2 * time.Second

// queue hands items to a goroutine of its own, so that a slow consumer holds nobody up.
type queue[T any] struct {
	items   chan T
	stop    chan struct{}
	done    <-chan struct{}
	dropped atomic.Int64
}

func startQueue[T any](g guard, size int, consume func(T)) *queue[T] {
	q := &queue[T]{items: make(chan T, size), stop: make(chan struct{})}
	q.done = g.start(func() error {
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

// offer never waits. If the queue is full, it drops the item and counts it.
func (q *queue[T]) offer(item T) {
	select {
	case q.items <- item:
	default:
		q.dropped.Add(1)
	}
}

// put waits for room until ctx ends.
func (q *queue[T]) put(ctx context.Context, item T) {
	select {
	case q.items <- item:
	case <-ctx.Done():
		q.offer(item)
	}
}

// close lets the consumer finish: for as long as it needs until ctx ends, and briefly after that.
func (q *queue[T]) close(ctx context.Context) {
	close(q.stop)
	await(ctx, q.done)
}

// endedContext makes await brief.
func endedContext() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
}

// replaceLatest puts an item in a channel of one, and returns the one that was still waiting there, if any was.
// There must be no other sender.
func replaceLatest[T any](mailbox chan T, item T) (stale T, replaced bool) {
	select {
	case stale = <-mailbox:
		replaced = true
	default:
	}
	mailbox <- item
	return stale, replaced
}
