package learn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/fit"
)

// lesson is the samples of one classifier, and the fold of the photo that each came from.
type lesson struct {
	samples []fit.Sample
	folds   []int
}

func (l *lesson) add(sample fit.Sample, fold int) {
	l.samples, l.folds = append(l.samples, sample), append(l.folds, fold)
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
	positives := 1.0
	for _, s := range l.samples {
		if s.Positive {
			positives++
		}
	}
	tilt := float32(math.Pow((float64(len(l.samples))+2-positives)/positives, power))
	for i := range l.samples {
		if l.samples[i].Cost = cost / tilt; l.samples[i].Positive {
			l.samples[i].Cost = cost * tilt
		}
	}
}

// forget bounds a lesson's memory. It keeps the samples that weighed most in the last fit, and a random
// choice of equals. Up to a third may be positive.
func (l *lesson) forget(most int, r *rand.Rand) {
	if len(l.samples) <= most {
		return
	}
	order := r.Perm(len(l.samples))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(l.samples[b].Alpha, l.samples[a].Alpha) })
	positives := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return !l.samples[i].Positive })
	negatives := slices.DeleteFunc(order, func(i int) bool { return l.samples[i].Positive })
	var kept lesson
	for _, i := range slices.Concat(positives[:min(len(positives), most/3)], negatives) {
		if len(kept.samples) < most {
			kept.add(l.samples[i], l.folds[i])
		}
	}
	*l = kept
}
