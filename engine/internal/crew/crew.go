// Package crew spreads numbered tasks over goroutines.
package crew

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Crew runs one batch of tasks at a time, without allocating. No goroutine outlives a batch.
type Crew struct {
	helpers []func()
	task    func(worker, index int)
	count   int64
	next    atomic.Int64
	running sync.WaitGroup
	failure atomic.Pointer[string]
}

// New makes a crew of at least one worker: the caller of Run.
func New(workers int) *Crew {
	c := new(Crew)
	for worker := 1; worker < workers; worker++ {
		c.helpers = append(c.helpers, func() {
			defer c.running.Done()
			c.work(worker)
		})
	}
	return c
}

// Size is the number of workers.
func (c *Crew) Size() int { return len(c.helpers) + 1 }

// Run calls task once for each index below count. A task's panic is raised again in the caller,
// whose deferred calls may have a pin to release.
func (c *Crew) Run(count int, task func(worker, index int)) {
	c.task, c.count = task, int64(count)
	c.next.Store(0)
	for _, helper := range c.helpers[:min(len(c.helpers), max(count-1, 0))] {
		c.running.Add(1)
		go helper()
	}
	c.work(0)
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
