package learn

import (
	"cmp"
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
			inFrame[c] = append(inFrame[c], verdict{t.evidence[i].Frame[c], t.examples[i].shows(c)})
			inBox[c] = append(inBox[c], judgeBoxes(&t.examples[i], c, &t.evidence[i])...)
		}
	}
	frames, boxes := fitCalibrations(inFrame, framePrior), fitCalibrations(inBox, boxPrior)
	for c := range categories {
		categories[c].InFrame, categories[c].InBox = frames[c], boxes[c]
		categories[c].Threshold = chooseThreshold(t.bestBoxes(c))
	}
}

// verdict says whether some terms spoke for something true.
type verdict struct {
	terms model.Terms
	right bool
}

// judgeBoxes judges a category's boxes in a photo. Without given boxes, all that is known is that the best one should be right.
func judgeBoxes(e *example, category int, evidence *pipeline.Evidence) []verdict {
	var verdicts []verdict
	for _, candidate := range evidence.Candidates {
		if candidate.Category != category {
			continue
		}
		if e.shows(category) && !e.given(category) {
			return []verdict{{evidence.Frame[category], true}}
		}
		hit := slices.IndexFunc(e.marks, func(m mark) bool { return m.category == category && m.box.IoU(candidate.Box) > 0.5 })
		if hit < 0 || !e.marks[hit].difficult {
			verdicts = append(verdicts, verdict{candidate.Terms, hit >= 0})
		}
	}
	return verdicts
}

// strangeWeight cannot be fitted, since no training photo is strange.
const strangeWeight = -20

// prior is what is believed of a calibration's weights before any photo is seen.
type prior struct{ mean, precision model.Terms }

var (
	framePrior = prior{
		mean:      model.Terms{model.Vote: 2, model.Bags: 2, model.Context: 2, model.Strange: strangeWeight},
		precision: model.Terms{model.Vote: 0.5, model.Bags: 0.5, model.Context: 0.5},
	}
	// Context speaks of the whole frame, so it has to earn its say on a box.
	boxPrior = prior{
		mean:      model.Terms{model.Vote: 2.5, model.Bags: 2.5, model.Strange: strangeWeight},
		precision: model.Terms{model.Vote: 0.5, model.Bags: 0.5, model.Context: 3},
	}
)

// ownPrecision holds a category near the calibration of all categories together.
const ownPrecision = 4

// vectors appends the bias, and gives a term without a stated precision that of 1.
func (p prior) vectors() (mean, precision []float64) {
	for term := range model.TermCount {
		mean, precision = append(mean, float64(p.mean[term])), append(precision, cmp.Or(float64(p.precision[term]), 1))
	}
	return append(mean, 0), append(precision, 0.1)
}

// fitCalibrations fits one logistic curve to all categories, and then lets each move from it as far as its own photos justify.
func fitCalibrations(verdicts [][]verdict, p prior) []model.Calibration {
	outcomes := make([][]fit.Outcome, len(verdicts))
	for c := range verdicts {
		for _, v := range verdicts[c] {
			o := fit.Outcome{Weight: 1}
			for _, term := range v.terms {
				o.X = append(o.X, float64(term))
			}
			if o.X = append(o.X, 1); v.right {
				o.Target = 1
			}
			outcomes[c] = append(outcomes[c], o)
		}
	}
	mean, precision := p.vectors()
	shared := fitSigned(slices.Concat(outcomes...), mean, precision)
	calibrations := make([]model.Calibration, len(verdicts))
	for c := range calibrations {
		w := shared
		if len(verdicts) > 1 {
			w = fitSigned(outcomes[c], shared, slices.Repeat([]float64{ownPrecision}, len(shared)))
		}
		for term := range model.TermCount {
			calibrations[c].Weights[term] = float32(w[term])
		}
		calibrations[c].Weights[model.Vote] = max(calibrations[c].Weights[model.Vote], 0.1)
		calibrations[c].Bias = float32(w[model.TermCount])
	}
	return calibrations
}

// fitSigned fits a calibration in which more evidence never lowers a confidence, and a rival or a strange scene never raises it.
// A weight that comes out with the wrong sign is held at zero.
func fitSigned(outcomes []fit.Outcome, mean, precision []float64) []float64 {
	mean, precision = slices.Clone(mean), slices.Clone(precision)
	const held = 1e8
	for {
		w, settled := fit.Logistic(outcomes, mean, precision), true
		for term := range model.TermCount {
			if precision[term] == held {
				w[term] = 0
			} else if w[term] != 0 && w[term] < 0 != (term == model.Rival || term == model.Strange) {
				mean[term], precision[term], settled = 0, held, false
			}
		}
		if settled {
			return w
		}
	}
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
