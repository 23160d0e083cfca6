package device

import (
	"context"
	"errors"
	"time"

	"seelatch/device/internal/pin"
	"seelatch/internal/wire"
)

// loop feeds the controller with whatever happens next.
type loop struct {
	*process
	controller *controller
	camera     *camera
	detector   *detector
	supervisor *supervisor
	armSwitch  *pin.Switch // nil if there is none
	outlets    *outlets

	errands chan func()
	over    chan struct{} // closed once the loop has ended, with last set
	last    wire.Status

	unreadable *complaint
	readable   bool // some frame has been
}

func (l *loop) run() error {
	defer close(l.over)
	defer func() {
		l.controller.stop()
		l.last = l.status()
	}()
	l.unreadable = l.complaint("skipping a frame")
	l.controller.now = time.Now()
	if l.camera.replay {
		l.controller.now = l.replayStart
	}
	var poll <-chan time.Time
	if l.armSwitch != nil {
		l.controller.arm(l.armSwitch.Poll())
		poll = time.Tick(pin.PollEvery)
	} else if !l.controller.enabled {
		l.controller.enable(false)
	}
	timer := time.NewTimer(0)
	for {
		if deadline := l.controller.deadline(); l.camera.replay || deadline.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(time.Until(deadline))
		}
		select {
		case <-l.ctx.Done():
			l.tick()
			return nil
		case <-timer.C:
			l.tick()
		case o, more := <-l.detector.observed:
			if l.tick(); !more {
				return l.ended()
			}
			l.observe(o)
			l.detector.returned <- struct{}{}
		case err := <-l.camera.failures:
			l.tick()
			l.controller.lose(err.Error())
			l.supervisor.progress()
		case <-poll:
			if armed := l.armSwitch.Poll(); armed != l.controller.contact {
				l.tick()
				l.controller.arm(armed)
			}
		case errand := <-l.errands:
			l.tick()
			errand()
		}
	}
}

// do runs an errand on the loop's goroutine. The errand must not wait for anything.
func (l *loop) do(ctx context.Context, errand func()) error {
	done := make(chan struct{})
	select {
	case l.errands <- func() { defer close(done); errand() }:
		<-done
		return nil
	case <-l.over:
		return errStopping
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// hand passes on the outcome of a reload. If the daemon is stopping, that no longer matters.
func (l *loop) hand(next reloaded) { _ = l.do(l.ctx, func() { l.reload(next) }) }

// tick brings a live camera's controller up to the present. A replay's clock moves only with its frames.
func (l *loop) tick() {
	if !l.camera.replay {
		l.controller.advance(time.Now())
	}
}

func (l *loop) observe(o *observation) {
	c := l.controller
	l.supervisor.progress()
	if l.camera.replay {
		c.skipTo(l.replayStart.Add(o.offset))
	} else if c.health.allowFor(o.work); o.taken.Before(c.health.failed) && l.readable {
		return // it was on its way when the camera failed or the detector hung, and shows the past
	}
	switch {
	case o.err != nil && l.camera.recording && !l.camera.Options.Loop:
		l.log.Warn("skipping a frame", "error", o.err)
	case o.err != nil:
		l.unreadable.note(o.err)
	case !l.readable:
		l.readable = true
		l.log.Info("watching", "source", o.source, "width", o.picture.Rect.Dx(), "height", o.picture.Rect.Dy(), "categories", o.categories)
	}
	starting := c.health.state == ""
	if c.observe(o); starting && c.health.state != "" {
		l.outlets.refresh()
	}
}

func (l *loop) ended() error {
	if !l.readable && l.ctx.Err() == nil {
		return errors.New("the source ended without one frame that could be read: check it, and --format and --resolution for raw frames")
	}
	return nil
}

func (l *loop) reload(next reloaded) {
	event := wire.Reload{Header: l.controller.header("reload"), OK: next.err == nil, Pack: l.detector.model.Load().id}
	if next.err != nil {
		event.Error = next.err.Error()
		l.log.Error("reload refused, so the old pack and rules go on", "error", next.err)
		l.controller.out.publish(event)
		return
	}
	l.detector.model.Store(next.model)
	l.log.Info("reloaded", "pack", wire.Short(next.model.id), "pushed", next.model.pushed, "rules", len(next.config.Rules))
	if event.Pack != next.model.id {
		l.controller.strangeness = strangeness{}
	}
	event.Pack = next.model.id
	l.controller.out.publish(event)
	l.controller.packless = next.model.missing
	l.controller.configure(next.config)
}
