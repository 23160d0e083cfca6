package device

import (
	"context"
	"image"
	"sync/atomic"
	"time"

	"seelatch/capture"
	"seelatch/device/internal/scene"
	"seelatch/engine"
)

// reopenAfter is how many unreadable frames in a row it takes to give up on a connection.
const reopenAfter = 30

// observation is what one frame showed. The controller borrows it, and the detector waits to have it back.
type observation struct {
	number int64
	source string
	offset time.Duration // in a recording
	taken  time.Time
	work   time.Duration // how long it took to look at
	err    error         // if set, there is no picture

	picture    image.YCbCr
	thumbnail  scene.Thumbnail
	categories []string
	result     engine.Result
}

// detector decodes the camera's newest frame and detects in it, again and again.
type detector struct {
	camera   *camera
	decoder  *capture.Decoder
	model    atomic.Pointer[model]
	observed chan *observation // closed when the source ends
	returned chan struct{}
}

func newDetector(source *camera, loaded *model) *detector {
	d := &detector{camera: source, decoder: source.Decoder(), observed: make(chan *observation), returned: make(chan struct{}, 1)}
	d.model.Store(loaded)
	return d
}

func (d *detector) run(ctx context.Context) error {
	o, unreadable := new(observation), 0
	var still stillness
	for number := int64(0); ; number++ {
		next, more := receive(ctx, d.camera.newest)
		if !more {
			close(d.observed)
			return nil
		}
		if d.camera.recording {
			number = next.index // so that it names the photo, even if some were dropped
		}
		o.number, o.source, o.offset, o.taken = number, next.Name, next.Time, next.taken
		began := time.Now()
		o.err = d.decoder.Decode(&o.picture, &next.Packet)
		d.camera.spare <- next
		if o.err == nil {
			loaded := d.model.Load()
			o.categories, o.result, unreadable = loaded.info.Categories, loaded.detect(&o.picture), 0
			o.thumbnail.Sample(&o.picture)
		} else if unreadable++; unreadable%reopenAfter == 0 {
			d.camera.reopen.Store(true)
		}
		o.work = time.Since(began)
		select {
		case d.observed <- o:
		case <-ctx.Done():
			return nil
		}
		if _, back := receive(ctx, d.returned); !back {
			return nil
		}
		if d.camera.idlePause > 0 && o.err == nil && still.idle(began, &o.thumbnail) {
			sleepUntil(ctx, began.Add(d.camera.idlePause))
		}
	}
}

// receive reports false if the channel is closed or ctx has ended.
func receive[T any](ctx context.Context, from <-chan T) (item T, ok bool) {
	select {
	case item, ok = <-from:
	case <-ctx.Done():
	}
	return item, ok
}
