package device

import (
	"context"
	"errors"
	"time"

	"seelatch/device/internal/store"
)

// saveCountsEvery spares the SD card on a busy line. A power cut loses at most this much counting.
const saveCountsEvery = 10 * time.Second

// saveCounts writes counts only when they have changed, and tries again until a write succeeds.
func (o *outlets) saveCounts(running context.Context, dir string) error {
	var unsaved store.Counts
	failing := o.complaint("cannot store the counts")
	for last := false; !last; {
		if unsaved == nil {
			unsaved, _ = receive(running, o.counts)
		}
		last = running.Err() != nil
		select {
		case unsaved = <-o.counts:
		default:
		}
		if unsaved != nil {
			err := store.SaveCounts(o.disk, dir, unsaved)
			if failing.note(err); err == nil {
				unsaved = nil
			}
		}
		sleepUntil(running, time.Now().Add(saveCountsEvery))
	}
	return nil
}

// loadCounts starts from 0 if the stored counts are damaged, since a daemon that will not start switches nothing.
func (p *process) loadCounts(dir string) (store.Counts, error) {
	if dir == "" {
		return store.Counts{}, nil
	}
	counts, err := store.LoadCounts(dir)
	if errors.Is(err, store.ErrDamaged) {
		p.log.Warn("counting from 0, and keeping the old file as counts.json.damaged", "error", errors.Join(err, store.SetCountsAside(p.disk, dir)))
		return store.Counts{}, nil
	}
	return counts, err
}
