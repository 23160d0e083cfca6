package outlet

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"
	"sync"

	"seelatch/device/internal/config"
	"seelatch/device/internal/pipeline"
	"seelatch/device/internal/ratelog"
	"seelatch/device/internal/store"
	"seelatch/device/internal/task"
	"seelatch/engine"
	"seelatch/internal/draw"
	"seelatch/internal/wire"
)

// QueuedSnapshots is how many frames may wait for each target.
const QueuedSnapshots = 4

// snapshot is an arrival's frame, shared by all the queues that want it.
type snapshot struct {
	arrival wire.Object
	picture *image.YCbCr
	marked  func() ([]byte, error) // a JPEG with the boxes
}

func (o *Outlets) openSnapshots(cfg *config.Config) {
	add := func(consume func(snapshot)) {
		o.photos = append(o.photos, task.StartQueue(o.tasks, QueuedSnapshots, consume))
	}
	if cfg.Snapshots.MaxBytes > 0 {
		add(o.albumWriter(cfg.Snapshots))
	}
	if o.to.Page != nil {
		add(func(s snapshot) { o.to.Page.Remember(s.arrival, s.picture) })
	}
	if o.to.Link != nil && o.to.Link.Snapshots {
		add(func(s snapshot) {
			if data, err := s.marked(); err == nil {
				o.to.Link.Snapshot(s.arrival.Category, data)
			}
		})
	}
}

// Snapshot copies an arrival's frame for the targets that want it.
func (o *Outlets) Snapshot(arrival wire.Object, frame *pipeline.Observation, found []engine.Detection) {
	if o.photos == nil {
		return
	}
	kept := *frame.FullPicture()
	kept.Y, kept.Cb, kept.Cr, found = bytes.Clone(kept.Y), bytes.Clone(kept.Cb), bytes.Clone(kept.Cr), slices.Clone(found)
	shared := snapshot{arrival, &kept, sync.OnceValues(func() ([]byte, error) {
		var data bytes.Buffer
		err := jpeg.Encode(&data, draw.Annotated(&kept, found), nil)
		return data.Bytes(), err
	})}
	for _, photos := range o.photos {
		photos.Put(o.blocking, shared)
	}
}

func (o *Outlets) albumWriter(settings config.Snapshots) func(snapshot) {
	var album *store.Album
	save := func(s snapshot) (path string, err error) {
		if album == nil {
			album, err = store.OpenAlbum(o.to.Disk, settings.Dir, settings.MaxBytes)
			if err != nil {
				return "", err
			}
		}
		data, err := s.marked()
		if err != nil {
			return "", err
		}
		return album.Add(s.arrival.Time, s.arrival.Category, data)
	}
	unsaved := ratelog.New(o.log, "cannot store a snapshot")
	return func(s snapshot) {
		path, err := save(s)
		unsaved.Warn(err)
		if err != nil {
			o.unsaved.Add(1)
			return
		}
		s.arrival.Type = "snapshot"
		o.Publish(wire.Snapshot{Header: s.arrival.Header, Track: s.arrival.Track, Path: path})
	}
}
