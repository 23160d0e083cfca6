package learn

import (
	"math"
	"math/rand/v2"
	"testing"

	"seelatch/engine/internal/fit"
	"seelatch/internal/model"
)

// drawnVerdicts are right with odds that the bags and the context decide.
func drawnVerdicts() []verdict {
	r, verdicts := rand.New(rand.NewPCG(1, 1)), make([]verdict, 2000)
	for i := range verdicts {
		terms := model.Terms{model.Vote: r.Float32() - 1, model.Bags: 2*r.Float32() - 1, model.Context: r.Float32() - 1}
		verdicts[i] = verdict{terms: terms, right: r.Float64() < fit.Sigmoid(float64(4*terms[model.Bags]+terms[model.Context]))}
	}
	return verdicts
}

func TestTiedTermsGetOneWeight(t *testing.T) {
	verdicts := drawnVerdicts()
	gap := func() float64 {
		w := fitCalibrations([][]verdict{verdicts}, boxPrior)[0].Weights
		return float64(w[model.Bags] - w[model.Vote])
	}
	free := gap()
	tieVoteToBags(verdicts)
	if tied := gap(); free < 2 || math.Abs(tied) > 0.01 {
		t.Errorf("the weights differ by %v when free, and by %v when tied", free, tied)
	}
}

func TestAnotherContextWeightKeepsConfidencesTrueOnAverage(t *testing.T) {
	verdicts := drawnVerdicts()
	c := withContext(fitCalibrations([][]verdict{verdicts}, boxPrior)[0], 4, verdicts)
	var excess float64
	for _, v := range verdicts {
		if excess += fit.Sigmoid(c.LogOdds(v.terms)); v.right {
			excess--
		}
	}
	if c.Weights[model.Context] != 4 || math.Abs(excess) > 2 {
		t.Errorf("a context weight of %v promises %v right verdicts too many", c.Weights[model.Context], excess)
	}
}

func TestDoubtLowersConfidencesByItsShare(t *testing.T) {
	verdicts := drawnVerdicts()
	sure := fitCalibrations([][]verdict{verdicts}, boxPrior)[0]
	for _, doubt := range []float32{0, 0.4} {
		for i := range verdicts {
			verdicts[i].doubt = doubt
		}
		c := withDoubt(sure, verdicts)
		var before, after float64
		for _, v := range verdicts {
			before, after = before+fit.Sigmoid(sure.LogOdds(v.terms)), after+fit.Sigmoid(c.LogOdds(v.terms))
		}
		if kept := after / before; math.Abs(kept-float64(1-doubt)) > 0.01 {
			t.Errorf("a doubt of %v keeps %v of the confidence", doubt, kept)
		}
		mix := func(c model.Calibration) float64 { return float64(c.Weights[model.Context] / c.Weights[model.Bags]) }
		if c.Weights[model.Bags] <= 0 || math.Abs(mix(c)-mix(sure)) > 1e-5 {
			t.Errorf("a doubt of %v reorders boxes: the weights went from %v to %v", doubt, sure.Weights, c.Weights)
		}
	}
}
