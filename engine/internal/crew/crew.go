// Package crew spreads numbered tasks over goroutines.
package crew

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a worker looks out for more work before it sleeps or ends. A frame is a few
// batches in quick succession, and waking a thread for each would take about as long as the batch.
const patience = 200 * time.Microsecond

// Crew runs one batch of tasks at a time, without allocating. Its goroutines end soon after a batch, so it needs no closing.
type Crew struct {
	helpers []*helper
	task    func(worker, index int)
	count   int64
	next    atomic.Int64
	busy    atomic.Int64
	running sync.WaitGroup
	failure atomic.Pointer[string]
}

type helper struct {
	state atomic.Int32
	serve func()
}

// The states of a helper.
const (
	gone = iota
	waiting
	called
)

// New makes a crew of at least one worker: the caller of Run.
func New(workers int) *Crew {
	c := new(Crew)
	for worker := 1; worker < workers; worker++ {
		h := new(helper)
		h.serve = func() {
			for {
				c.work(worker)
				h.state.Store(waiting)
				c.busy.Add(-1)
				c.running.Done()
				if await(func() bool { return h.state.Load() == called }); h.state.CompareAndSwap(waiting, gone) {
					return
				}
			}
		}
		c.helpers = append(c.helpers, h)
	}
	return c
}

func await(ready func() bool) {
	for start := time.Now(); !ready() && time.Since(start) < patience; {
		runtime.Gosched()
	}
}

// Size is the number of workers.
func (c *Crew) Size() int { return len(c.helpers) + 1 }

// Run calls task once for each index below count. A task's panic is raised again in the caller,
// whose deferred calls may have a pin to release.
func (c *Crew) Run(count int, task func(worker, index int)) {
	c.task, c.count = task, int64(count)
	c.next.Store(0)
	for _, h := range c.helpers[:min(len(c.helpers), max(count-1, 0))] {
		c.busy.Add(1)
		c.running.Add(1)
		if h.state.Swap(called) == gone {
			go h.serve()
		}
	}
	c.work(0)
	await(func() bool { return c.busy.Load() == 0 })
	c.running.Wait()
	if failure := c.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

func (c *Crew) work(worker int) {
	defer func() {
		if cause := recover(); cause != nil {
			failure := fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
			c.failure.CompareAndSwap(nil, &failure)
			c.next.Store(c.count)
		}
	}()
	for index := c.next.Add(1) - 1; index < c.count; index = c.next.Add(1) - 1 {
		c.task(worker, int(index))
	}
}
