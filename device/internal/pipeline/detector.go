package pipeline

import (
	"context"
	"image"
	"sync/atomic"
	"time"

	"seelatch/capture"
	"seelatch/device/internal/packs"
	"seelatch/device/internal/task"
	"seelatch/device/internal/thumb"
	"seelatch/engine"
)

// reopenAfter is how many unreadable frames in a row it takes to give up on a connection.
const reopenAfter = 30

// Observation is what one frame showed. Its receiver borrows it until Release.
type Observation struct {
	Number int64
	Source string
	Offset time.Duration // in a recording
	Taken  time.Time
	Work   time.Duration // to decode and detect
	Err    error         // if set, there is no picture

	Size       image.Point // in the camera's pixels, as the boxes are
	Picture    image.YCbCr
	Thumbnail  thumb.Thumbnail
	Pack       string // the ID of the one that detected
	Categories []string
	Result     engine.Result
	Frozen     bool // the camera has sent this very picture for too long
}

// FullPicture returns the picture in the camera's pixels, which holds until Release. It may have to be decoded, so ask
// only if someone will see it.
func (o *Observation) FullPicture() *image.YCbCr { return &o.Picture }

// Detector decodes the camera's newest frame and detects in it, again and again.
type Detector struct {
	camera   *Camera
	decoder  *capture.Decoder
	model    atomic.Pointer[packs.Model]
	observed chan *Observation // closed when the source ends
	returned chan struct{}
}

// NewDetector starts with a model.
func NewDetector(source *Camera, loaded *packs.Model) *Detector {
	d := &Detector{camera: source, decoder: source.settings.Decoder(), observed: make(chan *Observation), returned: make(chan struct{}, 1)}
	d.model.Store(loaded)
	return d
}

// Run detects until the source or ctx ends.
func (d *Detector) Run(ctx context.Context) error {
	o, unreadable := new(Observation), 0
	var (
		still stillness
		same  repeats
	)
	for number := int64(0); ; number++ {
		next, more := task.Receive(ctx, d.camera.newest)
		if !more {
			close(d.observed)
			return nil
		}
		if d.camera.recording {
			number = next.index // so that it names the photo, even if some were dropped
		}
		o.Number, o.Source, o.Offset, o.Taken = number, next.Name, next.Time, next.taken
		began := time.Now()
		o.Err = d.decoder.Decode(&o.Picture, &next.Packet)
		d.camera.spare <- next
		if o.Err == nil {
			loaded := d.model.Load()
			o.Categories, o.Result, unreadable = loaded.Info.Categories, loaded.Detect(&o.Picture), 0
			o.Pack, o.Size = loaded.ID, o.Picture.Rect.Size()
			o.Thumbnail.Sample(&o.Picture)
			if limit := d.camera.settings.FrozenAfter; limit > 0 && !d.camera.recording {
				o.Frozen = same.note(o) >= limit
			}
		} else {
			unreadable++
			if unreadable%reopenAfter == 0 {
				d.camera.reopen.Store(true)
			}
		}
		o.Work = time.Since(began)
		select {
		case d.observed <- o:
		case <-ctx.Done():
			return nil
		}
		_, back := task.Receive(ctx, d.returned)
		if !back {
			return nil
		}
		if d.camera.idlePause > 0 && o.Err == nil && still.idle(began, &o.Thumbnail) {
			task.SleepUntil(ctx, began.Add(d.camera.idlePause))
		}
	}
}

// Observations is closed when the source ends.
func (d *Detector) Observations() <-chan *Observation { return d.observed }

// Release hands an observation back, so that the next frame can be looked at.
func (d *Detector) Release() { d.returned <- struct{}{} }

// Model returns the one that the next frame will be detected with.
func (d *Detector) Model() *packs.Model { return d.model.Load() }

// SetModel replaces it.
func (d *Detector) SetModel(model *packs.Model) { d.model.Store(model) }
