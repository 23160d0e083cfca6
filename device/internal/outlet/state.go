package outlet

import (
	"cmp"
	"context"
	"maps"
	"time"

	"seelatch/device/internal/config"
	"seelatch/device/internal/ratelog"
	"seelatch/device/internal/store"
)

const (
	// saveCountsEvery spares the SD card on a busy line. A power cut loses at most this much counting.
	saveCountsEvery = 10 * time.Second
	// retrySwitchEvery is short, since a restart before the switch is stored would arm a disarmed relay.
	retrySwitchEvery = 250 * time.Millisecond
)

func (o *Outlets) openState(cfg *config.Config) {
	o.counts = startSaver(o.tasks, saverSettings[store.Counts]{
		save: func(counts store.Counts) error {
			if cfg.StateDir == "" {
				return nil
			}
			return store.SaveCounts(o.to.Disk, cfg.StateDir, counts)
		},
		pause: saveCountsEvery, retry: saveCountsEvery, failing: ratelog.New(o.log, "cannot store the counts"), changed: o.Refresh,
	})
	o.totals = startSaver(o.tasks, saverSettings[store.CheckTotals]{
		save: func(totals store.CheckTotals) error {
			if cfg.RemoteDir == "" {
				return nil
			}
			return store.SaveCheckTotals(o.to.Disk, cfg.RemoteDir, totals)
		},
		pause: saveCountsEvery, retry: saveCountsEvery, failing: ratelog.New(o.log, "cannot store the checks' totals"), changed: o.Refresh,
	})
	o.enabled = startSaver(o.tasks, saverSettings[bool]{
		save:  func(enabled bool) error { return store.SaveEnabled(o.to.Disk, cfg.RemoteDir, enabled) },
		retry: retrySwitchEvery, failing: ratelog.New(o.log, "cannot store the arm switch yet, so a restart would undo it"), changed: o.Refresh,
	})
}

// KeepCounts has the totals stored, if there is a state folder.
func (o *Outlets) KeepCounts(counts store.Counts) { o.counts.set(maps.Clone(counts)) }

// KeepCheckTotals does the same for the checks.
func (o *Outlets) KeepCheckTotals(totals store.CheckTotals) { o.totals.set(maps.Clone(totals)) }

// KeepEnabled has the remote switch stored.
func (o *Outlets) KeepEnabled(enabled bool) { o.enabled.set(enabled) }

// EnabledStored waits briefly for the remote switch to reach the disk, and says why it has not.
func (o *Outlets) EnabledStored(ctx context.Context) error { return o.enabled.outcome(ctx) }

// Warnings say what could not be stored.
func (o *Outlets) Warnings() (warnings []string) {
	if err := o.enabled.failure(); err != nil {
		warnings = append(warnings, "the arm switch is not stored yet, so a restart would undo it: "+err.Error())
	}
	if err := cmp.Or(o.counts.failure(), o.totals.failure()); err != nil {
		warnings = append(warnings, "the counts are not stored yet: "+err.Error())
	}
	return warnings
}
