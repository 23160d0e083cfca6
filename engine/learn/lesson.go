package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/fit"
)

// lesson is the samples of one classifier, and the fold of the photo that each came from.
type lesson struct {
	samples []fit.Sample
	folds   []int
	weights []float32 // how many samples each stands for
}

func (l *lesson) add(sample fit.Sample, fold int) {
	l.samples, l.folds, l.weights = append(l.samples, sample), append(l.folds, fold), append(l.weights, 1)
}

func (l *lesson) without(fold int) []fit.Sample {
	var rest []fit.Sample
	for i, sample := range l.samples {
		if l.folds[i] != fold {
			rest = append(rest, sample)
		}
	}
	return slices.Clip(rest)
}

// balance sets the costs, somewhat higher for the rarer class.
func (l *lesson) balance(cost float32) {
	const power = 0.2
	positives, negatives := float32(1), float32(1)
	for i, s := range l.samples {
		if s.Positive {
			positives += l.weights[i]
		} else {
			negatives += l.weights[i]
		}
	}
	tilt := float32(math.Pow(float64(negatives/positives), power))
	for i := range l.samples {
		if l.samples[i].Cost = l.weights[i] * cost / tilt; l.samples[i].Positive {
			l.samples[i].Cost = l.weights[i] * cost * tilt
		}
	}
}

// thin bounds a lesson's memory by priority sampling. A sample is likelier to stay the more it weighed in the last
// fit, and then stands for those that go. Keeping only the hardest would teach that what is plainly wrong may be right.
func (l *lesson) thin(most int, r *rand.Rand) {
	if len(l.samples) <= most {
		return
	}
	sizes, priorities := make([]float32, len(l.samples)), make([]float32, len(l.samples))
	for i, s := range l.samples {
		if sizes[i] = s.Alpha + 0.1*s.Cost; s.Positive {
			sizes[i] += 0.3 * s.Cost
		}
		priorities[i] = sizes[i] / (1 - r.Float32())
	}
	bar := slices.Sorted(slices.Values(priorities))[len(priorities)-most-1]
	var kept lesson
	for i, s := range l.samples {
		if priorities[i] > bar {
			stands := max(bar/sizes[i], 1)
			s.Alpha *= stands
			kept.add(s, l.folds[i])
			kept.weights[len(kept.weights)-1] = l.weights[i] * stands
		}
	}
	*l = kept
}
