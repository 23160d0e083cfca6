package learn

import (
	"context"
	"math"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/pipeline"
	"seelatch/internal/model"
)

// calibrate runs every photo through the models that never saw it, and fits confidences and thresholds to what they say.
func (t *trainer) calibrate(ctx context.Context) error {
	t.evidence = make([]pipeline.Evidence, len(t.examples))
	err := t.each(ctx, t.begin("Checking held-out photos", len(t.examples)), len(t.examples), func(worker, i int) {
		eye, e := t.eyes[worker], &t.examples[i]
		eye.Extract(e.picture)
		seen := eye.Locate(t.heldOut[e.fold], &t.heldOutEdges[e.fold])
		t.evidence[i] = pipeline.Evidence{Frame: slices.Clone(seen.Frame), Candidates: slices.Clone(seen.Candidates)}
	})
	if err != nil {
		return err
	}
	t.fitConfidences(framePrior, boxPrior)
	return nil
}

// fitConfidences fits each category's calibrations and threshold to the held-out evidence.
func (t *trainer) fitConfidences(framePrior, boxPrior prior) {
	categories := t.model.Categories
	inFrame, inBox := make([][]verdict, len(categories)), make([][]verdict, len(categories))
	for i := range t.examples {
		for c := range categories {
			inFrame[c] = append(inFrame[c], verdict{terms: t.evidence[i].Frame[c], right: t.examples[i].shows(c)})
			inBox[c] = append(inBox[c], judgeBoxes(&t.examples[i], c, &t.evidence[i])...)
		}
	}
	for c := range categories {
		if t.model.Paper == nil && t.sources[c] == fromUser {
			tieVoteToBags(inBox[c])
		}
	}
	frames, boxes := fitCalibrations(inFrame, framePrior), fitCalibrations(inBox, boxPrior)
	var guessed []int
	for c := range categories {
		// Guessed boxes are judged only by which is best in a photo, which hides what the context knows.
		if t.guessed(c) {
			boxes[c] = withContext(boxes[c], frames[c].Weights[model.Context], inBox[c])
			guessed = append(guessed, c)
		}
		categories[c].InFrame, categories[c].InBox = frames[c], boxes[c]
	}
	t.allowForDoubt(guessed)
	for c := range categories {
		categories[c].Threshold = chooseThreshold(t.bestBoxes(c))
	}
}

// guessed reports whether most of a category's boxes were chosen by looks and relevance.
func (t *trainer) guessed(category int) bool {
	return t.model.Paper == nil && t.sources[category] == fromRelevance
}

// allowForDoubt fits some categories' box confidences again, to the boxes that would be reported.
func (t *trainer) allowForDoubt(guessed []int) {
	if len(guessed) == 0 {
		return
	}
	verdicts := make([][]verdict, len(guessed))
	for i, evidence := range t.evidence {
		evidence.Candidates = t.reported(i)
		for n, c := range guessed {
			verdicts[n] = append(verdicts[n], judgeBoxes(&t.examples[i], c, &evidence)...)
		}
	}
	for n, c := range guessed {
		category := &t.model.Categories[c]
		category.InBox = withDoubt(category.InBox, verdicts[n])
	}
}

// reported returns a photo's held-out boxes that are left once overlapping ones are merged.
func (t *trainer) reported(photo int) []pipeline.Candidate {
	return pipeline.Decide(slices.Clone(t.evidence[photo].Candidates), t.model)
}

// verdict says whether some terms spoke for something true.
type verdict struct {
	terms model.Terms
	right bool
	doubt float32 // the probability that a box which is taken for right is misplaced
}

// judgeBoxes judges a category's boxes in a photo. Without given boxes, all that is known is that the best one should be right.
func judgeBoxes(e *example, category int, evidence *pipeline.Evidence) []verdict {
	var verdicts []verdict
	for _, candidate := range evidence.Candidates {
		if candidate.Category != category {
			continue
		}
		if e.shows(category) && !e.given(category) {
			return []verdict{{terms: evidence.Frame[category], right: true, doubt: e.doubt(category)}}
		}
		hit := slices.IndexFunc(e.marks, func(m mark) bool { return m.category == category && m.box.IoU(candidate.Box) > 0.5 })
		if hit < 0 || !e.marks[hit].difficult {
			verdicts = append(verdicts, verdict{terms: candidate.Terms, right: hit >= 0})
		}
	}
	return verdicts
}

// bestBoxes returns the held-out log odds of the category's best box, in the photos that show it and in the others.
func (t *trainer) bestBoxes(category int) (shown, others []float64) {
	for i := range t.examples {
		best := math.Inf(-1)
		for _, candidate := range t.evidence[i].Candidates {
			if candidate.Category == category {
				best = max(best, t.model.Categories[category].InBox.LogOdds(candidate.Terms))
			}
		}
		if t.examples[i].shows(category) {
			shown = append(shown, best)
		} else {
			others = append(others, best)
		}
	}
	return shown, others
}

// chooseThreshold minimises the share of misses plus twice the share of false alarms. Each photo's
// score is blurred, so that where the two kinds lie apart the threshold falls in the middle of the gap.
func chooseThreshold(shown, others []float64) float32 {
	if len(others) == 0 {
		return 0.5
	}
	const blur, alarmCost = 0.7, 2
	best, lowest := 0.0, math.Inf(1)
	for logOdds := -2.2; logOdds <= 3; logOdds += 0.05 {
		var cost float64
		for _, s := range shown {
			cost += fit.Sigmoid((logOdds-s)/blur) / float64(len(shown))
		}
		for _, s := range others {
			cost += alarmCost * fit.Sigmoid((s-logOdds)/blur) / float64(len(others))
		}
		if cost < lowest {
			best, lowest = logOdds, cost
		}
	}
	return float32(math.Round(fit.Sigmoid(best)*100) / 100)
}
