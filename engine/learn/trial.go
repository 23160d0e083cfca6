package learn

import (
	"image"

	"seelatch/engine/internal/fit"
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

func (t *trainer) trials() []Trial {
	categories := t.model.Categories
	trials := make([]Trial, len(t.examples))
	for i := range trials {
		trial, e := &trials[i], &t.examples[i]
		for _, m := range e.marks {
			trial.Taught = append(trial.Taught, Box{Category: categories[m.category].Name, Rect: m.box.Rect(e.size), Difficult: m.difficult})
		}
		for c, terms := range t.evidence[i].Frame {
			trial.Scores = append(trial.Scores, fit.Sigmoid(categories[c].InFrame.LogOdds(terms)))
		}
		for _, c := range t.reported(i) {
			trial.Guesses = append(trial.Guesses, Guess{categories[c.Category].Name, fit.Sigmoid(c.LogOdds), c.Box.Rect(e.size)})
		}
	}
	return trials
}
