package outlet

import (
	"context"
	"time"

	"seelatch/device/internal/ratelog"
	"seelatch/device/internal/store"
	"seelatch/device/internal/task"
)

// saveCountsEvery spares the SD card on a busy line. A power cut loses at most this much counting.
const saveCountsEvery = 10 * time.Second

// saveCounts writes counts only when they have changed, and tries again until a write succeeds.
func (o *Outlets) saveCounts(running context.Context, dir string) error {
	var unsaved store.Counts
	failing := ratelog.New(o.log, "cannot store the counts")
	for last := false; !last; {
		if unsaved == nil {
			unsaved, _ = task.Receive(running, o.counts)
		}
		last = running.Err() != nil
		select {
		case unsaved = <-o.counts:
		default:
		}
		if unsaved != nil {
			err := store.SaveCounts(o.to.Disk, dir, unsaved)
			failing.Warn(err)
			if err == nil {
				unsaved = nil
			}
		}
		task.SleepUntil(running, time.Now().Add(saveCountsEvery))
	}
	return nil
}
