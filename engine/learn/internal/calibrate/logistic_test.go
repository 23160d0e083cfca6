package calibrate

import (
	"math"
	"math/rand/v2"
	"testing"

	"seelatch/engine/internal/fit"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// drawnObservations are right with odds that the bags and the context decide.
func drawnObservations() []observation {
	r, observations := rand.New(rand.NewPCG(1, 1)), make([]observation, 2000)
	for i := range observations {
		terms := model.Terms{model.Vote: r.Float32() - 1, model.Bags: 2*r.Float32() - 1, model.Context: r.Float32() - 1}
		observations[i] = observation{terms: terms, right: r.Float64() < fit.Sigmoid(float64(4*terms[model.Bags]+terms[model.Context]))}
	}
	return observations
}

func TestAnotherContextWeightKeepsConfidencesTrueOnAverage(t *testing.T) {
	observations := drawnObservations()
	c := withContext(fitCalibrations([][]observation{observations}, params.Default().Calibration.Box)[0], 4, observations)
	var excess float64
	for _, v := range observations {
		excess += fit.Sigmoid(c.LogOdds(v.terms))
		if v.right {
			excess--
		}
	}
	if c.Weights[model.Context] != 4 || math.Abs(excess) > 2 {
		t.Errorf("a context weight of %v promises %v right observations too many", c.Weights[model.Context], excess)
	}
}

func TestDoubtLowersConfidencesByItsShare(t *testing.T) {
	observations := drawnObservations()
	sure := fitCalibrations([][]observation{observations}, params.Default().Calibration.Box)[0]
	for _, doubt := range []float32{0, 0.4} {
		for i := range observations {
			observations[i].doubt = doubt
		}
		c := withLabelSmoothing(sure, observations)
		var before, after float64
		for _, v := range observations {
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
