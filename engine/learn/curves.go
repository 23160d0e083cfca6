package learn

import (
	"cmp"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/internal/model"
)

// strangeWeight cannot be fitted, since no training photo is strange.
const strangeWeight = -20

// prior is what is believed of a calibration's weights before any photo is seen.
type prior struct{ mean, precision model.Terms }

var (
	framePrior = prior{
		mean:      model.Terms{model.Vote: 2, model.Bags: 2, model.Context: 2, model.Novelty: strangeWeight},
		precision: model.Terms{model.Vote: 0.5, model.Bags: 0.5, model.Context: 0.5},
	}
	// Context speaks of the whole frame, so it has to earn its say on a box.
	boxPrior = prior{
		mean:      model.Terms{model.Vote: 2.5, model.Bags: 2.5, model.Novelty: strangeWeight},
		precision: model.Terms{model.Vote: 0.5, model.Bags: 0.5, model.Context: 3},
	}
)

// ownPrecision holds a category near the calibration of all categories together.
const ownPrecision = 4

// held is a precision that keeps a weight at its mean.
const held = 1e8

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
		outcomes[c] = outcomesOf(verdicts[c])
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

func outcomesOf(verdicts []verdict) (outcomes []fit.Outcome) {
	for _, v := range verdicts {
		o := fit.Outcome{Weight: 1}
		for _, term := range v.terms {
			o.X = append(o.X, float64(term))
		}
		if o.X = append(o.X, 1); v.right {
			o.Target = 1
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// fitSigned fits a calibration in which more evidence never lowers a confidence, and a rival or a strange scene never raises it.
// A weight that comes out with the wrong sign is held at zero.
func fitSigned(outcomes []fit.Outcome, mean, precision []float64) []float64 {
	mean, precision = slices.Clone(mean), slices.Clone(precision)
	for {
		w, settled := fit.Logistic(outcomes, mean, precision), true
		for term := range model.TermCount {
			if precision[term] == held {
				w[term] = 0
			} else if w[term] != 0 && w[term] < 0 != (term == model.Rival || term == model.Novelty) {
				mean[term], precision[term], settled = 0, held, false
			}
		}
		if settled {
			return w
		}
	}
}

// tieVoteToBags makes a fit give both one weight. Left free, it trusts the vote too little: see docs/method.md.
func tieVoteToBags(verdicts []verdict) {
	for i := range verdicts {
		terms := &verdicts[i].terms
		mean := (terms[model.Vote] + terms[model.Bags]) / 2
		terms[model.Vote], terms[model.Bags] = mean, mean
	}
}

// withContext gives a calibration another weight for the context, and fits its bias again.
func withContext(c model.Calibration, weight float32, verdicts []verdict) model.Calibration {
	c.Weights[model.Context] = weight
	mean, precision := prior{mean: c.Weights}.vectors()
	for term := range model.TermCount {
		precision[term] = held
	}
	mean[model.TermCount] = float64(c.Bias)
	c.Bias = float32(fit.Logistic(outcomesOf(verdicts), mean, precision)[model.TermCount])
	return c
}

// withDoubt flattens and shifts a calibration until it allows for misplaced boxes. The order of boxes stays.
func withDoubt(c model.Calibration, verdicts []verdict) model.Calibration {
	outcomes := outcomesOf(verdicts)
	for i, v := range verdicts {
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
