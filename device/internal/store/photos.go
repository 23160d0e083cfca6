package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"seelatch/internal/atomicfile"
	"seelatch/internal/wire"
)

const (
	photosDir = "photos"
	// maxPhotos is as many as training takes.
	maxPhotos, maxCategories = 100_000, 1000
)

// ErrFull marks a photo for which there is no room.
var ErrFull = errors.New("there is no room for more photos")

// Photos are those taught on the device, laid out for training. None is ever deleted to make room. It reads the
// folder anew each time, so the owner may delete photos by hand. It is safe for concurrent use.
type Photos struct {
	disk     Disk
	dir      string
	maxBytes int64
	adding   sync.Mutex
}

// NewPhotos neither reads nor writes.
func NewPhotos(disk Disk, stateDir string, maxBytes int64) *Photos {
	return &Photos{disk: disk, dir: filepath.Join(stateDir, photosDir), maxBytes: maxBytes}
}

// List returns the photos, by category and then by time, and their totals.
func (p *Photos) List() ([]wire.Photo, wire.Shelf, error) {
	photos, shelf := []wire.Photo{}, wire.Shelf{Categories: map[string]int{}, MaxBytes: p.maxBytes}
	folders, err := os.ReadDir(p.dir)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, shelf, err
	}
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		files, err := os.ReadDir(filepath.Join(p.dir, folder.Name()))
		if err != nil {
			return nil, shelf, err
		}
		for _, file := range files {
			photo := wire.Photo{Category: folder.Name(), Name: file.Name()}
			if info, err := file.Info(); err == nil && info.Mode().IsRegular() && photo.Valid() {
				photos, shelf.Bytes = append(photos, photo), shelf.Bytes+info.Size()
				shelf.Categories[photo.Category]++
			}
		}
	}
	return photos, shelf, nil
}

// Add stores a JPEG in a folder that wire.Folder has named. One that differs from an existing folder only in case is
// taken for it, as it would be on a Mac.
func (p *Photos) Add(folder string, taken time.Time, data []byte) (wire.Photo, error) {
	p.adding.Lock()
	defer p.adding.Unlock()
	photos, shelf, err := p.List()
	if err != nil {
		return wire.Photo{}, err
	}
	for known := range shelf.Categories {
		if strings.EqualFold(known, folder) {
			folder = known
		}
	}
	const mend = "move them to a desktop with 'seelatch pull --delete'"
	switch {
	case shelf.Bytes+int64(len(data)) > p.maxBytes:
		return wire.Photo{}, fmt.Errorf("%w: %s, or raise max_photo_bytes under [web]", ErrFull, mend)
	case len(photos) >= maxPhotos, shelf.Categories[folder] == 0 && len(shelf.Categories) >= maxCategories:
		return wire.Photo{}, fmt.Errorf("%w, at %d photos or %d categories: %s", ErrFull, maxPhotos, maxCategories, mend)
	}
	// The time keeps a burst together. The digest keeps apart the photos of two devices, or of a clock that ran back.
	stamp := strings.Replace(taken.UTC().Format("20060102T150405.000"), ".", "", 1)
	photo := wire.Photo{Category: folder, Name: stamp + "-" + wire.Digest(data)[:8] + ".jpg"}
	return photo, atomicfile.Replace(p.disk, p.path(photo), filepath.Join(p.dir, folder, ".photo.new"), data)
}

func (p *Photos) path(photo wire.Photo) string {
	return filepath.Join(p.dir, photo.Category, photo.Name)
}

// Read returns a photo's JPEG.
func (p *Photos) Read(photo wire.Photo) ([]byte, error) {
	if !photo.Valid() {
		return nil, os.ErrNotExist
	}
	return os.ReadFile(p.path(photo))
}

// Delete removes a photo, and its folder with the last one, since training refuses an empty category.
func (p *Photos) Delete(photo wire.Photo) error {
	if !photo.Valid() {
		return os.ErrNotExist
	}
	p.adding.Lock()
	defer p.adding.Unlock()
	err := p.disk.Remove(p.path(photo))
	_ = p.disk.Remove(filepath.Dir(p.path(photo))) // fails while it holds others
	return err
}
