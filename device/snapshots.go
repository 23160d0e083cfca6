package device

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"
	"sync"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
	"seelatch/engine"
	"seelatch/internal/draw"
	"seelatch/internal/wire"
)

const queuedSnapshots = 4

// snapshot is an arrival's frame, shared by all the queues that want it.
type snapshot struct {
	arrival wire.Object
	picture *image.YCbCr
	marked  func() ([]byte, error) // a JPEG with the boxes
}

func (o *outlets) openSnapshots(cfg *config.Config) {
	add := func(consume func(snapshot)) {
		o.photos = append(o.photos, startQueue(o.guard, queuedSnapshots, consume))
	}
	if cfg.Snapshots.MaxBytes > 0 {
		add(o.photographer(cfg.Snapshots))
	}
	if o.page != nil {
		add(func(s snapshot) { o.page.Remember(s.arrival, s.picture) })
	}
	if o.link != nil && o.link.Snapshots {
		add(func(s snapshot) {
			if data, err := s.marked(); err == nil {
				o.link.Snapshot(s.arrival.Category, data)
			}
		})
	}
}

func (o *outlets) snapshot(arrival wire.Object, picture *image.YCbCr, found []engine.Detection) {
	if o.photos == nil {
		return
	}
	kept := *picture
	kept.Y, kept.Cb, kept.Cr, found = bytes.Clone(kept.Y), bytes.Clone(kept.Cb), bytes.Clone(kept.Cr), slices.Clone(found)
	shared := snapshot{arrival, &kept, sync.OnceValues(func() ([]byte, error) {
		var data bytes.Buffer
		err := jpeg.Encode(&data, draw.Annotated(&kept, found), nil)
		return data.Bytes(), err
	})}
	for _, photos := range o.photos {
		photos.put(o.patient, shared)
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
		data, err := s.marked()
		if err != nil {
			return "", err
		}
		return album.Add(s.arrival.Time, s.arrival.Category, data)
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
