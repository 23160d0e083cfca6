package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	contextCost     = 3
	contextVariants = 4
	contextRidge    = 10
	// contextBudget bounds the photos and variants together.
	contextBudget = 6500
)

// bagScale makes each of the context's three grids weigh the same in all.
func bagScale(bag int) float32 {
	switch {
	case bag < model.GridCells:
		return 0.25
	case bag < model.ContextBags-1:
		return 0.5
	}
	return 1
}

// learnContext also settles the first level. A level finer than the vote needs helps context and verification
// with hard categories, but doubles the work, so it is left out where context alone tells every category apart.
func (t *trainer) learnContext(ctx context.Context) error {
	const easy = 0.95
	voted := t.model.FirstLevel
	t.model.FirstLevel = max(voted-1, 0)
	separations, err := t.fitContext(ctx)
	if err != nil || voted == 0 || slices.Min(separations) < easy {
		return err
	}
	t.model.FirstLevel = voted
	_, err = t.fitContext(ctx)
	return err
}

// fitContext fits each category's weights for the frame's bags, with all photos and without each fold.
// It returns how well they separate held-out photos.
func (t *trainer) fitContext(ctx context.Context) ([]float64, error) {
	t.openEyes()
	variants := min(max(contextBudget/len(t.examples), 1), contextVariants)
	count, categories := variants*len(t.examples), len(t.model.Categories)
	size, dims := model.ContextBags*t.model.Dims(), t.model.Dims()
	bags := make([][]float32, count)
	step := t.begin("Learning scenes", count+categories)
	err := t.each(ctx, step, count, func(worker, i int) {
		eye := t.eyes[worker]
		eye.Extract(nthVariant(i%variants, false, t.random(contextStream, i)).of(&t.examples[i/variants]).picture)
		bags[i] = make([]float32, size+simd.Lanes)
		copy(bags[i], eye.Context())
		bags[i][size] = 1 // for the bias
	})
	if err != nil {
		return nil, err
	}
	var cells []float32
	for _, i := range spread(count*model.GridCells, 8000) {
		cells = append(cells, bags[i/model.GridCells][i%model.GridCells*dims:][:dims]...)
	}
	whitener := fit.NewWhitener(cells, dims, dims, contextRidge)
	t.workers.Run(count, func(_, i int) {
		for b := range model.ContextBags {
			whitener.Apply(bags[i][b*dims:][:dims], bags[i][b*dims:][:dims], bagScale(b))
		}
	})

	separations, photos := make([]float64, categories), spread(len(t.examples), len(t.examples))
	return separations, t.each(ctx, step, categories, func(_, c int) {
		all := lesson{}
		for i, bag := range bags {
			e := &t.examples[i/variants]
			all.add(fit.Sample{X: bag, Positive: e.shows(c)}, e.fold)
		}
		all.balance(contextCost / float32(variants))
		linear := func(weights []float32) model.Linear {
			l := model.Linear{Weights: make([]float32, size), Bias: weights[size]}
			for b := range model.ContextBags {
				l.Bias += whitener.Fold(l.Weights[b*dims:][:dims], weights[b*dims:][:dims], bagScale(b))
			}
			return l
		}
		r := t.random(fitStream, c)
		t.model.Categories[c].Context = linear(fit.Hinge(all.samples, size+simd.Lanes, r))
		var heldOut [folds][]float32
		for fold := range folds {
			heldOut[fold] = fit.Hinge(all.without(fold), size+simd.Lanes, r)
			t.heldOut[fold][c].Context = linear(heldOut[fold])
		}
		separations[c] = t.separation(c, photos, func(i int) float32 { return simd.Dot(heldOut[t.examples[i].fold], bags[i*variants]) })
	})
}
