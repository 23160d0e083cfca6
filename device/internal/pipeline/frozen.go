package pipeline

import (
	"hash/crc32"
	"time"

	"seelatch/device/internal/thumb"
)

// repeats tells for how long a camera has sent one and the same picture. A working sensor's noise changes every frame.
type repeats struct {
	thumbnail thumb.Thumbnail
	checksum  uint32
	since     time.Time // zero unless the last two thumbnails were equal
}

// note reads the whole picture only if its thumbnail has not changed.
func (r *repeats) note(o *Observation) time.Duration {
	if o.Thumbnail != r.thumbnail {
		r.thumbnail, r.since = o.Thumbnail, time.Time{}
		return 0
	}
	var checksum uint32
	for y := range o.reduced.Rect.Dy() {
		checksum = crc32.Update(checksum, crc32.IEEETable, o.reduced.Y[y*o.reduced.YStride:][:o.reduced.Rect.Dx()])
	}
	if r.since.IsZero() || checksum != r.checksum {
		r.checksum, r.since = checksum, o.Taken
	}
	return o.Taken.Sub(r.since)
}
