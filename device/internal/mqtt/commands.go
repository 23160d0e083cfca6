package mqtt

import (
	"context"
	"errors"

	"seelatch/internal/rollout"
	"seelatch/internal/wire"
)

// FollowSwitch carries out the arm switch's commands until ctx ends.
func (l *Link) FollowSwitch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case enabled := <-l.switches:
			if err := l.device.Enable(ctx, enabled); err != nil {
				l.log.Warn("the arm switch", "error", err)
			}
		}
	}
}

// FollowRollouts installs the group's packs until ctx ends. It is apart from the switch, which must not wait for one.
func (l *Link) FollowRollouts(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case payload := <-l.rollouts:
			verdict := wire.Report{Rollout: wire.Digest(payload)}
			signed, err := rollout.Open(payload, l.Group, l.Keys)
			if err == nil {
				err = l.device.TakeRollout(ctx, signed)
			}
			if err == nil {
				verdict.Sequence = signed.Sequence
			} else {
				verdict.Error = err.Error()
			}
			if stale, ok := errors.AsType[rollout.StaleError](err); ok {
				verdict.Sequence = stale.Last
			}
			before := l.verdict.Swap(&verdict)
			if err != nil && *before != verdict {
				l.log.Error("rollout refused, so the old pack goes on", "error", err)
			}
			l.Refresh()
		}
	}
}
