package learn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	contextVariants = 4
	// contextBudget bounds the photos and variants together, since the fit's time grows with their cube.
	contextBudget = 4000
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
	photos := fairShare(t.examples, contextBudget)
	variants, size := min(contextBudget/len(photos), contextVariants), model.ContextBags*t.model.Dims()
	bags := make([]float32, variants*len(photos)*size)
	rows := slices.Collect(slices.Chunk(bags, size))
	err := t.each(ctx, t.begin("Learning scenes", len(rows)), len(rows), func(worker, i int) {
		eye := t.eyes[worker]
		eye.Extract(nthVariant(i%variants, false, t.random(contextStream, i)).of(&t.examples[photos[i/variants]]).picture)
		copy(rows[i], eye.Context())
	})
	if err != nil {
		return nil, err
	}
	t.model.Context = contextScores(rows, t.model.Dims())
	t.workers.Run(len(rows), func(_, i int) { compose.Standardise(rows[i], &t.model.Context) })

	s := scenes{trainer: t, photos: photos, variants: variants, problem: fit.NewDual(bags, size, t.workers)}
	best, err := s.choose(ctx)
	if err != nil {
		return nil, err
	}
	for fold, categories := range append(t.heldOut[:], t.model.Categories) {
		solution := s.solve(best.recipe, fold)
		t.workers.Run(len(categories), func(_, c int) {
			categories[c].Context.Weights, categories[c].Context.Bias = solution.Weights(c)
		})
	}
	separations := make([]float64, len(t.model.Categories))
	for c := range separations {
		separations[c] = t.separation(c, photos, func(n int) float32 { return best.scores[n][c] })
	}
	return separations, ctx.Err()
}

// fairShare picks up to most photos, in order. Photos with the same labels take turns with the others, so that no rare category is lost.
func fairShare(examples []example, most int) []int {
	turns, seen := make([]int, len(examples)), map[string]int{}
	for i := range examples {
		key := fmt.Sprint(examples[i].labels, examples[i].fold)
		turns[i] = seen[key]
		seen[key]++
	}
	photos := spread(len(examples), len(examples))
	slices.SortStableFunc(photos, func(a, b int) int { return cmp.Compare(turns[a], turns[b]) })
	photos = photos[:min(len(photos), most)]
	slices.Sort(photos)
	return photos
}

// contextScores keeps a value that hardly varies from being blown up, by a share of its bag's mean variance.
func contextScores(contexts [][]float32, dims int) model.ZScores {
	const ridge = 0.2
	size, each := model.ContextBags*dims, 1/float32(len(contexts))
	z := model.ZScores{Mean: make([]float32, size), Scale: make([]float32, size)}
	for _, context := range contexts {
		simd.AddScaled(z.Mean, context, each)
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
