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
	changing sync.Mutex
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

// Add stores a JPEG in a folder that wire.Folder has named.
func (p *Photos) Add(folder string, taken time.Time, data []byte) (wire.Photo, error) {
	p.changing.Lock()
	defer p.changing.Unlock()
	photos, shelf, err := p.List()
	if err != nil {
		return wire.Photo{}, err
	}
	folder, err = folderFor(shelf, folder)
	if err != nil {
		return wire.Photo{}, err
	}
	const mend = "delete some, move them to a desktop with 'seelatch pull --delete'"
	switch {
	case shelf.Bytes+int64(len(data)) > p.maxBytes:
		return wire.Photo{}, fmt.Errorf("%w: %s, or raise max_photo_bytes under [web]", ErrFull, mend)
	case len(photos) >= maxPhotos:
		return wire.Photo{}, fmt.Errorf("%w, at %d photos: %s", ErrFull, maxPhotos, mend)
	}
	// The time keeps a burst together. The digest keeps apart the photos of two devices, or of a clock that ran back.
	stamp := strings.Replace(taken.UTC().Format("20060102T150405.000"), ".", "", 1)
	photo := wire.Photo{Category: folder, Name: stamp + "-" + wire.Digest(data)[:8] + ".jpg"}
	return photo, atomicfile.Replace(p.disk, p.Path(photo), filepath.Join(p.dir, folder, ".photo.new"), data)
}

// Path is where a photo that List has given is kept.
func (p *Photos) Path(photo wire.Photo) string {
	return filepath.Join(p.dir, photo.Category, photo.Name)
}

// Read returns a photo's JPEG.
func (p *Photos) Read(photo wire.Photo) ([]byte, error) {
	if !photo.Valid() {
		return nil, os.ErrNotExist
	}
	return os.ReadFile(p.Path(photo))
}

// Delete removes a photo and its boxes.
func (p *Photos) Delete(photo wire.Photo) error {
	if !photo.Valid() {
		return os.ErrNotExist
	}
	p.changing.Lock()
	defer p.changing.Unlock()
	if err := p.remove(photo); err != nil {
		return err
	}
	_ = p.editDrawings(func(all drawings) { delete(all, photo.Name) }) // boxes with no photo are never used
	return nil
}

func (p *Photos) remove(photo wire.Photo) error {
	defer p.removeIfEmpty(photo.Category)
	return p.disk.Remove(p.Path(photo))
}

// removeIfEmpty is for training on a desktop, which refuses an empty category.
func (p *Photos) removeIfEmpty(folder string) {
	_ = p.disk.Remove(filepath.Join(p.dir, folder)) // fails while it holds anything
}
