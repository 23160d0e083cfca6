package learn

import (
	"fmt"
	"math"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/pyramid"
	"seelatch/internal/model"
)

// Summary says how well training went, judged on photos that were held out of it.
type Summary struct {
	Categories []Outcome
	// Warnings are whole sentences that say what is wrong and what to do about it.
	Warnings []string
	// Trials has one entry for each photo, in the order given.
	Trials []Trial
}

// Outcome is one category's held-out result at its threshold.
type Outcome struct {
	Category    string
	Photos      int // photos that show the category
	Found       int // of those, how many it was found in
	Others      int // photos that do not show it
	FalseAlarms int // of those, how many it was found in
	Threshold   float64
	// BoxSource says where most training boxes came from: "given", "difference", "pattern" or "relevance".
	BoxSource string
}

func (t *trainer) summary() Summary {
	s := Summary{Trials: t.trials()}
	for c, category := range t.model.Categories {
		shown, others := t.bestBoxes(c)
		fired := func(logOdds []float64) (n int) {
			for _, v := range logOdds {
				if fit.Sigmoid(v) >= float64(category.Threshold) {
					n++
				}
			}
			return n
		}
		s.Categories = append(s.Categories, Outcome{
			Category: category.Name, Photos: len(shown), Found: fired(shown), Others: len(others), FalseAlarms: fired(others),
			Threshold: float64(category.Threshold), BoxSource: t.sources[c],
		})
		s.Warnings = append(s.Warnings, slices.Concat(t.sizeWarning(c), t.locationWarning(c))...)
	}
	s.Warnings = append(s.Warnings, t.partWarnings...)
	return s
}

// sizeWarning speaks up when a quarter of a category's boxes are smaller than any window.
func (t *trainer) sizeWarning(category int) []string {
	boxes := t.extents(category)
	limit := math.Sqrt(smallestArea)
	if len(boxes) == 0 || boxes[len(boxes)/4].side() >= limit {
		return nil
	}
	side := boxes[len(boxes)/4].side()
	advice := "Move the camera closer or crop the picture"
	if size := int(math.Ceil(float64(t.model.Size)*limit/side/32)) * 32; size <= model.MaxSize {
		advice += fmt.Sprintf(", or train with --size %d, which is slower", size)
	}
	return []string{fmt.Sprintf("%q is often only about %.0f px across at the working size, and things under %.0f px are easily missed. %s.",
		t.model.Categories[category].Name, side*pyramid.Step, limit*pyramid.Step, advice)}
}

// locationWarning speaks up when the boxes that training found for itself are often guesses.
func (t *trainer) locationWarning(category int) []string {
	var certainty, count float32
	for i := range t.examples {
		for _, m := range t.examples[i].marks {
			if m.category == category && m.found {
				certainty, count = certainty+m.certainty, count+1
			}
		}
	}
	given := slices.ContainsFunc(t.examples, func(e example) bool { return e.given(category) })
	if given || t.opt.Preset == Paper || certainty >= leastCertainty*count && t.recognised(category) {
		return nil
	}
	return []string{fmt.Sprintf("Training could not tell well where %q is in its photos, so its boxes may be off. "+
		"Draw boxes on five of them, or take them from a fixed camera with background photos of the same scene.", t.model.Categories[category].Name)}
}

// recognised is false if a category's boxes were chosen by relevance, though held-out models can hardly tell its photos from the rest.
// Certainty misses this: it only compares the boxes within a photo.
func (t *trainer) recognised(category int) bool {
	all := spread(len(t.examples), len(t.examples))
	return !t.guessed(category) || t.separation(category, all, func(i int) float32 {
		return float32(t.model.Categories[category].InFrame.LogOdds(t.evidence[i].Frame[category]))
	}) >= leastSeparation
}

// Below these, training asks for boxes: see docs/method.md.
const leastCertainty, leastSeparation = 0.7, 0.7
