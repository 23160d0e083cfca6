package pipeline

import (
	"bytes"
	"image"
)

// CopyPicture returns a full picture that outlasts the observation.
func (o *Observation) CopyPicture() *image.YCbCr {
	kept := *o.FullPicture()
	kept.Y, kept.Cb, kept.Cr = bytes.Clone(kept.Y), bytes.Clone(kept.Cb), bytes.Clone(kept.Cr)
	return &kept
}
