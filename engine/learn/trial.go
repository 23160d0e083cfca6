package learn

import (
	"image"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/pipeline"
)

// Trial is what training made of one photo. Its boxes are in pixels of the upright photo.
type Trial struct {
	// Taught are the boxes that were learned from, whether given or found.
	Taught []Box
	// Scores has each category's confidence, in the pack's order, from a model that never saw the photo.
	Scores []float64
	// Guesses are that model's best boxes however weak, most confident first.
	Guesses []Guess
}

// Guess is a box that may hold a category.
type Guess struct {
	Category   string
	Confidence float64
	Box        image.Rectangle
}

func (r *result) trials() []Trial {
	categories := r.model.Categories
	trials := make([]Trial, len(r.set.Photos))
	for i := range trials {
		trial, photo := &trials[i], &r.set.Photos[i]
		for _, a := range photo.Annotations {
			trial.Taught = append(trial.Taught, Box{Category: categories[a.Category].Name, Rect: a.Box.Rect(photo.Size), Difficult: a.Difficult})
		}
		for c, terms := range r.evidence[i].Frame {
			trial.Scores = append(trial.Scores, fit.Sigmoid(categories[c].InFrame.LogOdds(terms)))
		}
		for _, c := range pipeline.Decide(slices.Clone(r.evidence[i].Candidates), &r.model) {
			trial.Guesses = append(trial.Guesses, Guess{categories[c.Category].Name, fit.Sigmoid(c.LogOdds), c.Box.Rect(photo.Size)})
		}
	}
	return trials
}
