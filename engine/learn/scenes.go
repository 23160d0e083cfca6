package learn

import (
	"context"
	"math"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/fit"
)

// scenes is the regression from contexts to categories. Its rows are each photo's variants in turn.
type scenes struct {
	*trainer
	photos   []int
	variants int
	problem  *fit.Dual
}

// recipe is one way to fit scenes.
type recipe struct {
	ridge   float32 // as a share of a context's squared length
	mirrors bool    // whether mirrored copies teach. They mislead about things that always face one way.
}

// tasting is a recipe's result on held-out photos.
type tasting struct {
	recipe
	scores [][]float32 // by photo and category
	loss   float64
}

// choose returns the recipe with the least squared error. Mirrored copies are kept unless they clearly harm.
func (s *scenes) choose(ctx context.Context) (tasting, error) {
	const mirrorLeeway = 1.05
	var recipes []recipe
	for _, ridge := range []float32{0.1, 0.3, 1} {
		if recipes = append(recipes, recipe{ridge, false}); s.variants > 1 {
			recipes = append(recipes, recipe{ridge, true})
		}
	}
	best, step := tasting{loss: math.Inf(1)}, s.begin("Comparing scenes", len(recipes)*folds)
	for _, r := range recipes {
		tried := tasting{recipe: r, scores: make([][]float32, len(s.photos))}
		err := s.each(ctx, step, folds, func(_, fold int) {
			solution := s.solve(r, fold)
			for n, photo := range s.photos {
				if s.examples[photo].fold == fold {
					tried.scores[n] = solution.Predict(n * s.variants)
				}
			}
		})
		if err != nil {
			return best, err
		}
		for n, scores := range tried.scores {
			for c, score := range scores {
				miss := float64(score - s.target(n*s.variants, c))
				tried.loss += miss * miss
			}
		}
		if r.mirrors {
			tried.loss /= mirrorLeeway
		}
		if tried.loss < best.loss {
			best = tried
		}
	}
	return best, nil
}

// solve learns from all folds but one.
func (s *scenes) solve(r recipe, fold int) *fit.Solution {
	var taught []int
	for row := range len(s.photos) * s.variants {
		if s.examples[s.photos[row/s.variants]].fold != fold && (r.mirrors || !mirrored(row%s.variants)) {
			taught = append(taught, row)
		}
	}
	copies := s.variants
	if !r.mirrors {
		copies = (copies + 1) / 2
	}
	return s.problem.Solve(taught, r.ridge*compose.ContextKinds*float32(copies), len(s.model.Categories), s.target)
}

func (s *scenes) target(row, category int) float32 {
	if s.examples[s.photos[row/s.variants]].shows(category) {
		return 1
	}
	return -1
}
