package pipeline

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"seelatch/capture"
	"seelatch/device/internal/config"
	"seelatch/device/internal/task"
)

const (
	firstRetry, slowestRetry = 250 * time.Millisecond, 2 * time.Second
	// A frame may wait for the one before it to be taken, so that a burst gets through whole on a quick machine.
	// Meanwhile later frames pile up in the source, so the waits come out of a budget, which bounds that backlog.
	maxWait, waitBudget = time.Second / 60, time.Second / 2
	// Time spent in Read refills the budget, but only by this fraction: some of it is work, and not waiting.
	refillDivisor = 16
)

// frame is a packet on its way from the camera to the detector.
type frame struct {
	capture.Packet
	index int64 // among all that the source gave
	taken time.Time
}

// Camera reads a source for as long as the daemon runs, and opens it again whenever it fails.
type Camera struct {
	devices   Devices
	settings  config.Camera
	recording bool
	replay    bool // no frame is dropped
	wait      bool // for a camera that is not there at the start

	// idlePause is the time from one frame to the next while nothing moves. It is 0 for a source with a pace of its own.
	idlePause time.Duration

	newest   chan *frame // closed when the source ends
	spare    chan *frame
	failures chan error
	// reopen asks for a new connection, when this one gives only rubbish.
	reopen atomic.Bool

	budget  time.Duration
	opened  bool
	frames  int64
	started time.Time
}

// NewCamera opens nothing yet. With realtime, a recording is paced like a camera. With wait, a camera may be missing
// at the start.
func NewCamera(devices Devices, settings config.Camera, realtime, wait bool) *Camera {
	c := &Camera{
		devices: devices, settings: settings, recording: capture.IsRecording(settings.Source), wait: wait, budget: waitBudget,
		newest: make(chan *frame, 1), spare: make(chan *frame, 3), failures: make(chan error, 1),
	}
	c.replay = c.recording && !realtime
	if !c.recording && c.settings.Source != "-" {
		c.idlePause = min(time.Duration(float64(time.Second)/c.settings.IdleFPS), c.settings.Options.Timeout/3)
	}
	for range cap(c.spare) { // one being read, one waiting, one being looked at
		c.spare <- new(frame)
	}
	return c
}

// Run reads until the source or ctx ends.
func (c *Camera) Run(ctx context.Context) error {
	for retry := firstRetry; ; retry = min(2*retry, slowestRetry) {
		began, framesBefore := time.Now(), c.frames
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
		_, _ = task.ReplaceLatest(c.failures, err) // only the latest reason matters
		if c.frames > framesBefore {
			retry = firstRetry
		}
		// Time spent waiting for a silent camera counts towards the pause.
		task.SleepUntil(ctx, began.Add(retry))
	}
}

// connect opens the source and reads it until it fails.
func (c *Camera) connect(ctx context.Context) error {
	if c.settings.Source == "" {
		// The choice is kept: another camera would show the rules another view.
		found, err := c.devices.First(ctx, c.settings.Options)
		if err != nil {
			return err
		}
		c.settings.Source = found
	}
	source, err := c.devices.Open(ctx, c.settings.Source, c.settings.Options)
	if err != nil {
		return err
	}
	defer source.Close()
	// A stalled camera often greets each new connection with its last picture, which would click the relay each time.
	stale := c.opened
	c.opened = true
	for ; !c.reopen.Swap(false) || c.recording || c.settings.Source == "-"; stale = false {
		next := <-c.spare
		began := time.Now()
		err := source.Read(&next.Packet)
		c.budget = min(waitBudget, c.budget+time.Since(began)/refillDivisor)
		if err != nil || stale {
			c.spare <- next
			if err != nil {
				return err
			}
			continue
		}
		c.deliver(ctx, next)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return errors.New("the camera sends only frames that cannot be read")
}

func (c *Camera) deliver(ctx context.Context, next *frame) {
	if c.frames == 0 {
		c.started = time.Now()
	}
	var expired <-chan time.Time
	if !c.replay {
		task.SleepUntil(ctx, c.started.Add(next.Time))
		expired = time.After(min(maxWait, c.budget))
	}
	taken := time.Now()
	next.index, next.taken = c.frames, taken
	c.frames++
	select {
	case c.newest <- next:
	case <-ctx.Done():
	case <-expired:
		stale, replaced := task.ReplaceLatest(c.newest, next)
		if replaced {
			c.spare <- stale
		}
	}
	c.budget = max(0, c.budget-time.Since(taken))
}

// Failures has the latest reason that the camera could not be read.
func (c *Camera) Failures() <-chan error { return c.failures }

// Replay reports whether the source is a recording that is read as fast as it can be, on its own clock.
func (c *Camera) Replay() bool { return c.replay }

// Finite reports whether the source is a recording that is read only once.
func (c *Camera) Finite() bool { return c.recording && !c.settings.Options.Loop }
