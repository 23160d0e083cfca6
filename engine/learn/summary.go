package learn

import (
	"seelatch/engine/internal/fit"
	"seelatch/engine/learn/internal/calibrate"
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

func (r *result) summary() Summary {
	s := Summary{Trials: r.trials(), Warnings: r.warnings}
	for c, category := range r.model.Categories {
		shown, others := calibrate.BestBoxes(r.set, r.evidence, c, &category.InBox)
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
			Threshold: float64(category.Threshold), BoxSource: string(r.sources[c]),
		})
	}
	return s
}
