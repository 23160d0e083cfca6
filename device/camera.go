package device

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"seelatch/capture"
	"seelatch/device/internal/config"
)

const (
	firstRetry, slowestRetry = 250 * time.Millisecond, 2 * time.Second
	// patience is how long a frame waits for the one before it to be taken. It lets a burst through whole on a
	// quick machine, and is short enough to keep up with a camera on a slow one.
	patience = time.Second / 60
)

// shot is a packet on its way from the camera to the detector.
type shot struct {
	capture.Packet
	index int64 // among all that the source gave
	taken time.Time
}

// camera reads a source for as long as the daemon runs, and opens it again whenever it fails.
type camera struct {
	*process
	config.Camera
	recording bool
	replay    bool // no frame is dropped
	wait      bool // for a camera that is not there at the start

	// idlePause is the time from one frame to the next while nothing moves. It is 0 for a source with a pace of its own.
	idlePause time.Duration

	newest   chan *shot // closed when the source ends
	spare    chan *shot
	failures chan error
	// reopen asks for a new connection, when this one gives only rubbish.
	reopen atomic.Bool

	opened  bool
	shots   int64
	started time.Time
}

func newCamera(p *process, settings config.Camera, realtime, wait bool) *camera {
	c := &camera{
		process: p, Camera: settings, recording: capture.IsRecording(settings.Source), wait: wait,
		newest: make(chan *shot, 1), spare: make(chan *shot, 3), failures: make(chan error, 1),
	}
	c.replay = c.recording && !realtime
	if !c.recording && c.Source != "-" {
		c.idlePause = min(time.Duration(float64(time.Second)/c.IdleFPS), c.Options.Timeout/3)
	}
	for range cap(c.spare) { // one being read, one waiting, one being decoded
		c.spare <- new(shot)
	}
	return c
}

func (c *camera) run(ctx context.Context) error {
	for retry := firstRetry; ; retry = min(2*retry, slowestRetry) {
		began, shotsBefore := time.Now(), c.shots
		err := c.connect(ctx)
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // stopping is what made it fail
		case errors.Is(err, io.EOF):
			close(c.newest)
			return nil
		case c.recording, !c.opened && !c.wait && !errors.Is(err, capture.ErrUnreachable):
			return err
		}
		c.wait = true
		_, _ = replaceLatest(c.failures, err) // only the latest reason matters
		if c.shots > shotsBefore {
			retry = firstRetry
		}
		// Time spent waiting for a silent camera counts towards the pause.
		sleepUntil(ctx, began.Add(retry))
	}
}

// connect opens the source and reads it until it fails.
func (c *camera) connect(ctx context.Context) error {
	if c.Source == "" {
		// The choice is kept: another camera would show the rules another view.
		found, err := c.firstCamera(ctx, c.Options)
		if err != nil {
			return err
		}
		c.Source = found
	}
	source, err := c.open(ctx, c.Source, c.Options)
	if err != nil {
		return err
	}
	defer source.Close()
	// A stalled camera often greets each new connection with its last picture, which would click the relay each time.
	stale := c.opened
	c.opened = true
	for ; !c.reopen.Swap(false) || c.recording || c.Source == "-"; stale = false {
		next := <-c.spare
		if err := source.Read(&next.Packet); err != nil || stale {
			if c.spare <- next; err != nil {
				return err
			}
			continue
		}
		if c.deliver(ctx, next); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return errors.New("the camera sends only frames that cannot be read")
}

func (c *camera) deliver(ctx context.Context, next *shot) {
	if c.shots == 0 {
		c.started = time.Now()
	}
	var impatient <-chan time.Time
	if !c.replay {
		sleepUntil(ctx, c.started.Add(next.Time))
		impatient = time.After(min(patience, time.Duration(float64(time.Second)/max(1, 2*c.Options.FPS))))
	}
	next.index, next.taken = c.shots, time.Now()
	c.shots++
	select {
	case c.newest <- next:
	case <-ctx.Done():
	case <-impatient:
		if stale, replaced := replaceLatest(c.newest, next); replaced {
			c.spare <- stale
		}
	}
}

func sleepUntil(ctx context.Context, when time.Time) {
	if wait := time.Until(when); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// firstCamera returns the first attached camera that gives a picture.
func (h host) firstCamera(ctx context.Context, opt capture.Options) (string, error) {
	var first error
	for _, attached := range h.cameras(ctx) {
		err := fmt.Errorf("%s: %s", attached.Source, attached.Problem)
		if attached.Problem == "" {
			err = h.readOne(ctx, attached.Source, opt, new(capture.Packet))
		}
		if err == nil {
			return attached.Source, nil
		}
		if first == nil {
			first = err
		}
	}
	if first != nil {
		return "", fmt.Errorf("no camera works: %w", first)
	}
	return "", errors.New("no camera is attached: plug one in, or name a folder or a URL with --source")
}

func (h host) readOne(ctx context.Context, name string, opt capture.Options, packet *capture.Packet) error {
	source, err := h.open(ctx, name, opt)
	if err != nil {
		return err
	}
	defer source.Close()
	return source.Read(packet)
}
