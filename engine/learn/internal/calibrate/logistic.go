package calibrate

import (
	"cmp"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// ownPrecision holds a category near the calibration of all categories together.
const ownPrecision = 4

// Held is a precision that keeps a weight at its mean.
const Held = 1e8

// priorVectors appends the bias, and gives a term without a stated precision that of 1.
func priorVectors(p params.Prior) (mean, precision []float64) {
	for term := range model.TermCount {
		mean, precision = append(mean, float64(p.Mean[term])), append(precision, cmp.Or(float64(p.Precision[term]), 1))
	}
	return append(mean, 0), append(precision, 0.1)
}

// fitCalibrations fits one logistic curve to all categories, and then lets each move from it as far as its own photos justify.
func fitCalibrations(observations [][]observation, p params.Prior) []model.Calibration {
	outcomes := make([][]fit.Outcome, len(observations))
	for c := range observations {
		outcomes[c] = outcomesOf(observations[c])
	}
	mean, precision := priorVectors(p)
	shared := fitSigned(slices.Concat(outcomes...), mean, precision)
	own := slices.Repeat([]float64{ownPrecision}, len(shared))
	for term := range precision {
		if precision[term] == Held {
			own[term] = Held
		}
	}
	calibrations := make([]model.Calibration, len(observations))
	for c := range calibrations {
		w := shared
		if len(observations) > 1 {
			w = fitSigned(outcomes[c], shared, own)
		}
		for term := range model.TermCount {
			calibrations[c].Weights[term] = float32(w[term])
		}
		calibrations[c].Weights[model.Vote] = max(calibrations[c].Weights[model.Vote], 0.1)
		calibrations[c].Bias = float32(w[model.TermCount])
	}
	return calibrations
}

func outcomesOf(observations []observation) (outcomes []fit.Outcome) {
	for _, v := range observations {
		o := fit.Outcome{Weight: 1}
		for _, term := range v.terms {
			o.X = append(o.X, float64(term))
		}
		o.X = append(o.X, 1)
		if v.right {
			o.Target = 1
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// fitSigned fits a calibration in which more evidence never lowers a confidence, and a rival or a novel scene never raises it.
// A weight that comes out with the wrong sign is held at zero.
func fitSigned(outcomes []fit.Outcome, mean, precision []float64) []float64 {
	mean, precision = slices.Clone(mean), slices.Clone(precision)
	for {
		w, settled := fit.Logistic(outcomes, mean, precision), true
		for term := range model.TermCount {
			if precision[term] == Held {
				w[term] = 0
			} else if w[term] != 0 && w[term] < 0 != (term == model.Rival || term == model.Novelty) {
				mean[term], precision[term], settled = 0, Held, false
			}
		}
		if settled {
			return w
		}
	}
}

// withContext gives a calibration another weight for the context, and fits its bias again.
func withContext(c model.Calibration, weight float32, observations []observation) model.Calibration {
	c.Weights[model.Context] = weight
	mean, precision := priorVectors(params.Prior{Mean: c.Weights})
	for term := range model.TermCount {
		precision[term] = Held
	}
	mean[model.TermCount] = float64(c.Bias)
	c.Bias = float32(fit.Logistic(outcomesOf(observations), mean, precision)[model.TermCount])
	return c
}

// withLabelSmoothing flattens and shifts a calibration until it allows for misplaced boxes. The order of boxes stays.
func withLabelSmoothing(c model.Calibration, observations []observation) model.Calibration {
	outcomes := outcomesOf(observations)
	for i, v := range observations {
		outcomes[i].X = []float64{c.LogOdds(v.terms), 1}
		outcomes[i].Target *= 1 - float64(v.doubt)
	}
	w := fit.Logistic(outcomes, []float64{1, 0}, []float64{ownPrecision, 0.1})
	slope := max(float32(w[0]), 0.1)
	for term := range c.Weights {
		c.Weights[term] *= slope
	}
	c.Bias = slope*c.Bias + float32(w[1])
	return c
}
