// Package learn turns labelled photos into a pack.
package learn

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"seelatch/engine/learn/internal/job"
	"seelatch/internal/model"
	"seelatch/modelpack"
)

const defaultSize = 320

// Train learns every category that the photos show, on all cores.
func Train(ctx context.Context, photos []Photo, opt Options) (*modelpack.Pack, Summary, error) {
	p, err := opt.params()
	if err != nil {
		return nil, Summary{}, err
	}
	recipe := gridRecipe
	if opt.Preset == Paper {
		recipe, photos = paperRecipe, withoutBoxes(photos)
	}
	names, err := categoryNames(photos)
	if err != nil {
		return nil, Summary{}, err
	}
	j := job.New(opt.Seed, opt.Progress)
	opt.Size = cmp.Or(opt.Size, defaultSize)
	set, err := load(ctx, j, photos, names, opt.Size)
	if err != nil {
		return nil, Summary{}, err
	}
	r, err := recipe(ctx, j, &p, opt, set)
	if err != nil {
		return nil, Summary{}, err
	}
	pack, err := seal(r.model)
	if err != nil {
		return nil, Summary{}, fmt.Errorf("training made a pack that cannot be used: %w", err)
	}
	return pack, r.summary(), nil
}

// seal takes a model through its bytes, so that the pack gives the same results before and after it is saved.
func seal(m model.Model) (*modelpack.Pack, error) {
	var stored bytes.Buffer
	exact := modelpack.Pack(model.Seal(&m))
	if _, err := exact.WriteTo(&stored); err != nil {
		return nil, err
	}
	return modelpack.Read(&stored)
}
