package dataset

import (
	"context"
	"crypto/sha256"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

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
