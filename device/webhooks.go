package device

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"seelatch/device/internal/webhook"
	"seelatch/internal/wire"
)

const queuedCalls = 64

// webhooks has a queue for each address, so that one that is down holds up no other. It is for the controller's goroutine.
type webhooks struct {
	*process
	queues map[string]*queue[wire.Rule]
	failed atomic.Int64
}

func (w *webhooks) call(address string, event wire.Rule) {
	if w.queues[address] == nil {
		client, failing := webhook.NewClient(), w.complaint("a webhook failed")
		w.queues[address] = startQueue(w.guard, queuedCalls, func(event wire.Rule) {
			body, err := json.Marshal(event)
			if err == nil {
				err = webhook.Post(context.WithoutCancel(w.ctx), client, address, body)
			}
			if failing.note(err); err != nil {
				w.failed.Add(1)
			}
		})
	}
	w.queues[address].offer(event)
}

func (w *webhooks) dropped() int64 {
	dropped := w.failed.Load()
	for _, q := range w.queues {
		dropped += q.dropped.Load()
	}
	return dropped
}

func (w *webhooks) close() {
	var closing sync.WaitGroup
	for _, q := range w.queues {
		closing.Go(func() { q.close(endedContext()) })
	}
	closing.Wait()
}
