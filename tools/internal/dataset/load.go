package dataset

import (
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"seelatch/engine/learn"
	"seelatch/tools/internal/photo"
)

// cacheBytes is how much of the pictures that were decoded for checking is kept for their first use.
const cacheBytes = 512 << 20

// content is what is in one photo file.
type content struct {
	path   string
	frame  []byte // if it is no file, but a clip's frame
	digest [sha256.Size]byte
	size   image.Point
	err    error
	cached atomic.Pointer[image.YCbCr]
}

func (c *content) check(cacheLeft *atomic.Int64) error {
	if c.frame != nil {
		c.digest = sha256.Sum256(c.frame)
		return nil
	}
	picture, err := photo.Read(c.path)
	if err != nil {
		return err
	}
	c.size = picture.Rect.Size()
	if cacheLeft.Add(-int64(cap(picture.Y)+cap(picture.Cb)+cap(picture.Cr))) >= 0 {
		c.cached.Store(picture)
	}
	file, err := os.Open(c.path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	hash.Sum(c.digest[:0])
	return err
}

func (c *content) load() (*image.YCbCr, error) {
	if c.frame != nil {
		return c.loadFrame()
	}
	picture := c.cached.Swap(nil)
	if picture != nil {
		return picture, nil
	}
	return photo.Read(c.path)
}

func (r *reader) checkContents(ctx context.Context, entries []*entry) ([]*content, error) {
	contents := make([]*content, len(entries))
	var cacheLeft atomic.Int64
	cacheLeft.Store(cacheBytes)
	var progress sync.Mutex
	done := 0
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, e := range entries {
		c := &content{path: filepath.Join(r.dir, e.path), frame: e.frame}
		contents[i] = c
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			c.err = c.check(&cacheLeft)
			progress.Lock()
			defer progress.Unlock()
			done++
			if r.Progress != nil {
				r.Progress(done, len(entries))
			}
			return nil
		})
	}
	return contents, workers.Wait()
}

// load makes one Photo of all the entries that have the same content.
func (r *reader) load(ctx context.Context, entries []*entry) error {
	contents, err := r.checkContents(ctx, entries)
	if err != nil {
		return err
	}
	index := map[[sha256.Size]byte]int{}
	inBackground := map[int]string{}
	var misfits []string
	for i, e := range entries {
		c := contents[i]
		if c.err != nil {
			r.set.Skipped = append(r.set.Skipped, c.err)
			continue
		}
		at, seen := index[c.digest]
		if !seen {
			at, index[c.digest] = len(r.set.Photos), len(r.set.Photos)
			r.set.Photos = append(r.set.Photos, learn.Photo{Name: c.path, Load: c.load})
		}
		if e.background {
			inBackground[at] = e.path
		}
		p := &r.set.Photos[at]
		p.Labels = append(p.Labels, e.categories()...)
		slices.Sort(p.Labels)
		p.Labels = slices.Compact(p.Labels)
		if !r.IgnoreBoxes {
			misfits = append(misfits, addBoxes(p, e.annotations, c)...)
		}
	}
	var both []string
	for at, p := range r.set.Photos {
		if name := inBackground[at]; name != "" && len(p.Labels) > 0 {
			both = append(both, fmt.Sprintf("%s (%s)", name, p.Labels[0]))
		}
	}
	r.warn("In both a category and the background", both, "They count as the category: take them out of the wrong folder.")
	r.warn("Boxes left out, though their labels count", misfits, "Draw them again on the photo as it is now.")
	return nil
}

// addBoxes returns a few words on each annotation whose boxes do not all fit the photo.
func addBoxes(p *learn.Photo, annotations []annotation, c *content) (misfits []string) {
	have := map[learn.Box]bool{}
	for _, box := range p.Boxes {
		have[box] = true
	}
	for _, s := range annotations {
		boxes, err := s.Place(c.size, func() int { return photo.Orientation(c.path) })
		if len(boxes) < len(s.Objects) {
			cause := "a box is empty or outside the photo"
			if err != nil {
				cause = err.Error()
			}
			misfits = append(misfits, fmt.Sprintf("%s (in %s, %s)", c.path, filepath.Base(s.file), cause))
		}
		for _, box := range boxes {
			if !have[box] {
				have[box] = true
				p.Boxes = append(p.Boxes, box)
			}
		}
	}
	return misfits
}
