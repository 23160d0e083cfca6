package learn

import (
	"math"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const (
	// relevanceWeight turns the relevance of an option into log odds, to stand beside its objectness.
	relevanceWeight = 5
	findCost        = 0.3
	findRounds      = 2
	wrongOptions    = 2000
	givenCost       = 4
)

// choice is the box found for a category in one photo.
type choice struct {
	photo     int
	option    int
	box       geom.Box
	certainty float32 // the probability that the box overlaps the object by more than half
}

// standardise turns the options' bags into z-scores, with a constant for the bias.
func (t *trainer) standardise(options [][]option) {
	var samples []fit.Sample
	for _, all := range options {
		for _, o := range all[:min(len(all), 8)] {
			samples = append(samples, fit.Sample{X: o.bags})
		}
	}
	z := newZScores(samples, model.BagsSize(t.model.Dims()))
	t.workers.Run(len(options), func(_, i int) {
		for o := range options[i] {
			options[i][o].bags = z.of(options[i][o].bags)
		}
	})
}

// choose alternates between learning what is relevant to a category and choosing each photo's box by it, as
// Algorithm 5 does. A photo is judged by what the other folds teach, or its first choice would confirm itself.
// It also returns how relevant the best option of every photo is.
func (t *trainer) choose(category int, options [][]option) (choices []choice, relevance []float32) {
	known := t.knownOptions(category, options)
	var weights [folds][]float32
	for round := 0; ; round++ {
		choices = nil
		all := lesson{slices.Clone(known.samples), slices.Clone(known.folds), slices.Clone(known.weights)}
		for i := range t.examples {
			if e := &t.examples[i]; e.shows(category) && !e.given(category) {
				c := chooseOption(options[i], weights[e.fold])
				c.photo = i
				choices = append(choices, c)
				all.add(fit.Sample{X: options[i][c.option].bags, Positive: true}, e.fold)
			}
		}
		if round == findRounds {
			return choices, t.bestRelevance(options, &weights)
		}
		all.balance(findCost)
		for i, sample := range known.samples {
			if sample.Positive {
				all.samples[i].Cost *= givenCost
			}
		}
		for fold := range weights {
			weights[fold] = fit.Hinge(all.without(fold), model.BagsSize(t.model.Dims())+simd.Lanes, t.random(findStream, category))
		}
	}
}

func (t *trainer) bestRelevance(options [][]option, weights *[folds][]float32) []float32 {
	best := slices.Repeat([]float32{-math.MaxFloat32}, len(options))
	for i := range options {
		for _, o := range options[i] {
			best[i] = max(best[i], simd.Dot(weights[t.examples[i].fold], o.bags))
		}
	}
	return best
}

// knownOptions are those that need no choice: the likeliest ones in photos without the category, and all where it has boxes.
func (t *trainer) knownOptions(category int, options [][]option) lesson {
	var known lesson
	var others []int
	for i := range t.examples {
		e := &t.examples[i]
		if !e.shows(category) {
			others = append(others, i)
		}
		if !e.given(category) {
			continue
		}
		for _, o := range options[i] {
			var overlap float32
			for _, m := range e.marks {
				if m.category == category {
					overlap = max(overlap, m.box.IoU(o.Box))
				}
			}
			if overlap > 0.7 || overlap < wrongOverlap {
				known.add(fit.Sample{X: o.bags, Positive: overlap > 0.7}, e.fold)
			}
		}
	}
	for _, n := range spread(len(others), wrongOptions/2) {
		i := others[n]
		for _, o := range options[i][:min(len(options[i]), max(wrongOptions/len(others), 2))] {
			known.add(fit.Sample{X: o.bags}, t.examples[i].fold)
		}
	}
	return known
}

// chooseOption takes the box that is expected to overlap the object most. Several likely boxes
// that agree then beat one likelier box that stands alone.
func chooseOption(options []option, relevance []float32) choice {
	odds := make([]float32, len(options))
	for i, o := range options {
		if odds[i] = o.Objectness; relevance != nil {
			odds[i] += relevanceWeight * simd.Dot(relevance, o.bags)
		}
	}
	var total float32
	top := slices.Max(odds)
	for i := range odds {
		odds[i] = float32(math.Exp(float64(odds[i] - top)))
		total += odds[i]
	}
	var best choice
	var bestGain float32
	for i, o := range options {
		c, gain, weight := choice{option: i}, float32(0), float32(0)
		for j, other := range options {
			if overlap := o.Box.IoU(other.Box); overlap > 0.4 {
				gain += odds[j] * (overlap - 0.4)
				if overlap > 0.5 {
					c.box, weight = c.box.Plus(other.Box, odds[j]), weight+odds[j]
				}
			}
		}
		if gain > bestGain && weight > 0 {
			c.box, c.certainty = geom.Box{}.Plus(c.box, 1/weight), weight/total
			best, bestGain = c, gain
		}
	}
	return best
}
