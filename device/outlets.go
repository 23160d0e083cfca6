package device

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"maps"
	"slices"
	"time"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
	"seelatch/engine"
	"seelatch/internal/draw"
	"seelatch/internal/wire"
)

const (
	queuedEvents    = 1024
	queuedSnapshots = 4
	// saveCountsEvery spares the SD card on a busy line. A power cut loses at most this much counting.
	saveCountsEvery = 10 * time.Second
)

// outlets fan events out to standard output and the disk, each through a queue of its own.
type outlets struct {
	*process
	// patient ends at once for a live camera, which waits for no outlet, and with the process for a replay.
	patient context.Context

	lines  *queue[wire.Event]
	photos *queue[snapshot] // nil if snapshots are off

	counts      chan store.Counts // nil if they are not stored
	stopKeeping context.CancelFunc
	kept        <-chan struct{}
}

type snapshot struct {
	arrival wire.Object
	picture image.YCbCr
	found   []engine.Detection
}

func openOutlets(p *process, cfg *config.Config, replay bool) *outlets {
	o := &outlets{process: p, patient: p.ctx}
	if !replay {
		ended, cancel := context.WithCancel(p.ctx)
		cancel()
		o.patient = ended
	}
	o.lines = startQueue(p.guard, queuedEvents, o.printer())
	if cfg.Snapshots.MaxBytes > 0 {
		o.photos = startQueue(p.guard, queuedSnapshots, o.photographer(cfg.Snapshots))
	}
	if cfg.StateDir != "" {
		var running context.Context
		running, o.stopKeeping = context.WithCancel(context.Background())
		o.counts = make(chan store.Counts, 1)
		o.kept = p.start(func() error { return o.saveCounts(running, cfg.StateDir) })
	}
	return o
}

func (o *outlets) publish(event wire.Event) { o.lines.put(o.patient, event) }

func (o *outlets) keepCounts(counts store.Counts) {
	if o.counts != nil {
		replaceLatest(o.counts, maps.Clone(counts))
	}
}

func (o *outlets) snapshot(arrival wire.Object, picture *image.YCbCr, found []engine.Detection) {
	if o.photos != nil {
		kept := *picture
		kept.Y, kept.Cb, kept.Cr = bytes.Clone(kept.Y), bytes.Clone(kept.Cb), bytes.Clone(kept.Cr)
		o.photos.put(o.patient, snapshot{arrival, kept, slices.Clone(found)})
	}
}

func (o *outlets) close() {
	if o.counts != nil {
		o.stopKeeping()
		await(o.patient, o.kept)
	}
	if o.photos != nil {
		o.photos.close(o.patient)
	}
	o.lines.close(o.patient)
}

func (o *outlets) printer() func(wire.Event) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	unwritten, slow := o.complaint("cannot print events, and carrying on without"), o.complaint("standard output is not being read, so events are dropped")
	return func(event wire.Event) {
		line.Reset()
		err := encoder.Encode(event)
		if err == nil {
			_, err = o.stdout.Write(line.Bytes())
		}
		unwritten.note(err)
		if dropped := o.lines.dropped.Swap(0); dropped > 0 {
			slow.note(fmt.Errorf("%d dropped", dropped))
		}
	}
}

func (o *outlets) photographer(settings config.Snapshots) func(snapshot) {
	var album *store.Album
	save := func(s snapshot) (path string, err error) {
		if album == nil {
			if album, err = store.OpenAlbum(o.disk, settings.Dir, settings.MaxBytes); err != nil {
				return "", err
			}
		}
		var data bytes.Buffer
		if err := jpeg.Encode(&data, draw.Annotated(&s.picture, s.found), nil); err != nil {
			return "", err
		}
		return album.Add(s.arrival.Time, s.arrival.Category, data.Bytes())
	}
	unsaved := o.complaint("cannot store a snapshot")
	return func(s snapshot) {
		path, err := save(s)
		if unsaved.note(err); err == nil {
			s.arrival.Type = "snapshot"
			o.publish(wire.Snapshot{Header: s.arrival.Header, Track: s.arrival.Track, Path: path})
		}
	}
}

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
