package learn

import (
	"context"
	"math"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	contextCost     = 1
	contextVariants = 4
	// contextBudget bounds the photos and variants together.
	contextBudget = 6500
)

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
	size := model.ContextBags * t.model.Dims()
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
	t.model.Context = contextScores(bags, t.model.Dims())
	t.workers.Run(count, func(_, i int) { compose.Standardise(bags[i][:size], &t.model.Context) })

	separations, photos := make([]float64, categories), spread(len(t.examples), len(t.examples))
	return separations, t.each(ctx, step, categories, func(_, c int) {
		all := lesson{}
		for i, bag := range bags {
			e := &t.examples[i/variants]
			all.add(fit.Sample{X: bag, Positive: e.shows(c)}, e.fold)
		}
		all.balance(contextCost / float32(variants))
		linear := func(weights []float32) model.Linear {
			return model.Linear{Weights: weights[:size], Bias: weights[size]}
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

// contextScores keeps a value that hardly varies from being blown up, by a share of its bag's mean variance.
func contextScores(contexts [][]float32, dims int) model.ZScores {
	const ridge = 0.2
	size, each := model.ContextBags*dims, 1/float32(len(contexts))
	z := model.ZScores{Mean: make([]float32, size), Scale: make([]float32, size)}
	for _, context := range contexts {
		simd.AddScaled(z.Mean, context[:size], each)
	}
	for _, context := range contexts {
		for d, mean := range z.Mean {
			z.Scale[d] += each * (context[d] - mean) * (context[d] - mean)
		}
	}
	for variances := range slices.Chunk(z.Scale, dims) {
		floor := float32(1e-6)
		for _, variance := range variances {
			floor += ridge * variance / float32(dims)
		}
		for d, variance := range variances {
			variances[d] = float32(1 / math.Sqrt(float64(variance+floor)))
		}
	}
	return z
}
