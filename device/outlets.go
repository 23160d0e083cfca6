package device

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"sync/atomic"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
	"seelatch/engine"
	"seelatch/internal/wire"
)

const queuedEvents = 1024

// outlets fan events out to standard output, the disk, the page, the broker and webhooks, each through a queue of its own.
type outlets struct {
	*process
	connections
	// patient ends at once for a live camera, which waits for no outlet, and with the process for a replay.
	patient context.Context

	lines  *queue[wire.Event]
	photos []*queue[snapshot]
	hooks  webhooks

	counts      chan store.Counts // nil if they are not stored
	stopKeeping context.CancelFunc
	kept        <-chan struct{}

	enabled  atomic.Bool
	switched *queue[struct{}] // asks for enabled to be stored
}

func openOutlets(p *process, cfg *config.Config, remotes connections, replay bool) *outlets {
	o := &outlets{process: p, connections: remotes, patient: p.ctx, hooks: webhooks{process: p, queues: map[string]*queue[wire.Rule]{}}}
	if !replay {
		o.patient = endedContext()
	}
	o.lines = startQueue(p.guard, queuedEvents, o.printer())
	o.openSnapshots(cfg)
	if cfg.StateDir != "" {
		var running context.Context
		running, o.stopKeeping = context.WithCancel(context.Background())
		o.counts = make(chan store.Counts, 1)
		o.kept = p.start(func() error { return o.saveCounts(running, cfg.StateDir) })
	}
	unsaved := p.complaint("cannot store the arm switch, so a restart will undo it")
	o.switched = startQueue(p.guard, 1, func(struct{}) { unsaved.note(store.SaveEnabled(p.disk, cfg.RemoteDir, o.enabled.Load())) })
	return o
}

func (o *outlets) publish(event wire.Event) {
	o.lines.put(o.patient, event)
	if _, everyFrame := event.(wire.Frame); everyFrame {
		return
	}
	if o.page != nil {
		o.page.Publish(event)
	}
	if o.link != nil {
		o.link.Publish(event)
	}
}

func (o *outlets) show(picture *image.YCbCr, found []engine.Detection) {
	if o.page != nil {
		o.page.Show(picture, found)
	}
}

// refresh is for a change of state that has no event.
func (o *outlets) refresh() {
	if o.link != nil {
		o.link.Refresh()
	}
}

func (o *outlets) call(address string, event wire.Rule) { o.hooks.call(address, event) }

func (o *outlets) keepCounts(counts store.Counts) {
	if o.counts != nil {
		replaceLatest(o.counts, maps.Clone(counts))
	}
}

func (o *outlets) keepEnabled(enabled bool) {
	o.enabled.Store(enabled)
	o.switched.offer(struct{}{})
}

func (o *outlets) brokerState() string {
	switch {
	case o.link == nil:
		return "off"
	case o.link.Connected():
		return "connected"
	}
	return "disconnected"
}

func (o *outlets) dropped() wire.Dropped {
	dropped := wire.Dropped{Output: o.lines.dropped.Load(), Webhooks: o.hooks.dropped()}
	for _, photos := range o.photos {
		dropped.Snapshots += photos.dropped.Load()
	}
	if o.link != nil {
		dropped.MQTT = o.link.Dropped()
	}
	return dropped
}

func (o *outlets) close() {
	if o.counts != nil {
		o.stopKeeping()
		await(o.patient, o.kept)
	}
	o.switched.close(o.patient)
	for _, photos := range o.photos {
		photos.close(o.patient)
	}
	o.lines.close(o.patient)
	o.hooks.close()
}

func (o *outlets) printer() func(wire.Event) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	unwritten, slow := o.complaint("cannot print events, and carrying on without"), o.complaint("standard output is not being read, so events are dropped")
	var told int64
	return func(event wire.Event) {
		line.Reset()
		err := encoder.Encode(event)
		if err == nil {
			_, err = o.stdout.Write(line.Bytes())
		}
		unwritten.note(err)
		if dropped := o.lines.dropped.Load(); dropped > told {
			told = dropped
			slow.note(fmt.Errorf("%d dropped so far", dropped))
		}
	}
}
