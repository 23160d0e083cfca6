// Package svm keeps and scales the samples of a linear support vector machine.
package svm

import (
	"math"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/fit"
)

// Set is the samples of one classifier, and the fold of the photo that each came from.
type Set struct {
	Samples []fit.Sample
	folds   []int
	weights []float32 // how many samples each stands for
}

// Clone copies all but the vectors.
func (set *Set) Clone() Set {
	return Set{slices.Clone(set.Samples), slices.Clone(set.folds), slices.Clone(set.weights)}
}

// Add appends a sample.
func (set *Set) Add(sample fit.Sample, fold int) {
	set.Samples, set.folds, set.weights = append(set.Samples, sample), append(set.folds, fold), append(set.weights, 1)
}

// Without copies the samples of all folds but one.
func (set *Set) Without(fold int) []fit.Sample {
	var rest []fit.Sample
	for i, sample := range set.Samples {
		if set.folds[i] != fold {
			rest = append(rest, sample)
		}
	}
	return slices.Clip(rest)
}

// Balance sets the costs, somewhat higher for the rarer class.
func (set *Set) Balance(cost float32) {
	const power = 0.2
	positives, negatives := float32(1), float32(1)
	for i, s := range set.Samples {
		if s.Positive {
			positives += set.weights[i]
		} else {
			negatives += set.weights[i]
		}
	}
	tilt := float32(math.Pow(float64(negatives/positives), power))
	for i := range set.Samples {
		set.Samples[i].Cost = set.weights[i] * cost / tilt
		if set.Samples[i].Positive {
			set.Samples[i].Cost = set.weights[i] * cost * tilt
		}
	}
}

// Thin bounds a set's memory by priority sampling. A sample is likelier to stay the more it weighed in the last
// fit, and then stands for those that go. Keeping only the hardest would teach that what is plainly wrong may be right.
func (set *Set) Thin(most int, r *rand.Rand) {
	if len(set.Samples) <= most {
		return
	}
	sizes, priorities := make([]float32, len(set.Samples)), make([]float32, len(set.Samples))
	for i, s := range set.Samples {
		sizes[i] = s.Alpha + 0.1*s.Cost
		if s.Positive {
			sizes[i] += 0.3 * s.Cost
		}
		priorities[i] = sizes[i] / (1 - r.Float32())
	}
	cutoff := slices.Sorted(slices.Values(priorities))[len(priorities)-most-1]
	var kept Set
	for i, s := range set.Samples {
		if priorities[i] > cutoff {
			weight := max(cutoff/sizes[i], 1)
			s.Alpha *= weight
			kept.Add(s, set.folds[i])
			kept.weights[len(kept.weights)-1] = set.weights[i] * weight
		}
	}
	*set = kept
}
