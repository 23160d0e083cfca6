package classify

import (
	"context"
	"math/rand/v2"
	"slices"

	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/samples"
)

// harder augments a photo, and may recolour its objects. A fixed camera's also gets a crowd and other light.
func (in *Input) harder(photo *samples.Photo, a samples.Augmentation, r *rand.Rand) *samples.Photo {
	if share := in.Params.Augment.RecolourShare; share > 0 && r.Float64() < share {
		photo = samples.Recoloured(photo, r)
	}
	if in.FixedCamera {
		photo, a.Light = in.Set.Crowd(&in.Params.Paste, photo, r), samples.RandomLight(&in.Params.Augment, r)
	}
	return a.Of(photo)
}

// atTrueSize returns an input whose augmentations leave each object its size.
func (in *Input) atTrueSize() *Input {
	out, p := *in, *in.Params
	p.Augment.Zoom, p.Paste.Zoom = 0, 0
	out.Params = &p
	return &out
}

// WithHarderCopies appends harder copies of the photos, if there are any ways to make them so. A fixed camera's held-out photos are nearly
// the taught ones, so confidences that were fitted on them alone would be too sure of what a right box scores.
func WithHarderCopies(ctx context.Context, in *Input, sizeCounts bool) (samples.Set, error) {
	set, p := in.Set, in.Params
	if !in.FixedCamera && p.Augment.TurnShare == 0 && p.Augment.RecolourShare == 0 {
		return set, nil
	}
	if sizeCounts {
		in = in.atTrueSize()
	}
	copies := make([]samples.Photo, p.Calibration.HarderCopies)
	err := in.Job.Each(ctx, "Changing the light", len(copies), func(_, n int) {
		photo, r := &set.Photos[n*len(set.Photos)/len(copies)], in.Job.Random(job.HarderCopies, n)
		copies[n] = *in.harder(photo, in.augment(2+n%2, photo, r), r)
	})
	set.Photos = slices.Concat(set.Photos, copies)
	return set, err
}
