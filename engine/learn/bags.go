package learn

import (
	"math"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const bagsCost, bagsRidge = 0.3, 0.2

// learnBags fits a category's verification to the windows that its template was taught with.
func (t *trainer) learnBags(category int, all *lesson) {
	size := model.BagsSize(t.model.Dims())
	z := newZScores(all.samples, size)
	for i := range all.samples {
		all.samples[i].X = z.of(all.samples[i].X)
	}
	all.balance(bagsCost)
	learn := func(samples []fit.Sample) model.Linear {
		return z.fold(fit.Hinge(samples, size+simd.Lanes, t.random(fitStream, category)))
	}
	t.model.Categories[category].Bags = learn(all.samples)
	for fold := range folds {
		t.heldOut[fold][category].Bags = learn(all.without(fold))
	}
}

// zScores even out the values of samples, and make their mean square length about 1.
type zScores struct{ mean, scale []float32 }

// of returns a new vector, with a constant for the bias at its end.
func (z zScores) of(x []float32) []float32 {
	out := make([]float32, len(x)+simd.Lanes)
	for d, v := range x {
		out[d] = (v - z.mean[d]) * z.scale[d]
	}
	out[len(x)] = 1
	return out
}

// fold turns weights for z-scores into weights for the values themselves.
func (z zScores) fold(w []float32) model.Linear {
	size := len(z.scale)
	for d, scale := range z.scale {
		w[d] *= scale
	}
	return model.Linear{Weights: w[:size], Bias: w[size] - simd.Dot(w[:size], z.mean)}
}

func newZScores(samples []fit.Sample, size int) zScores {
	mean, scale := make([]float32, size), make([]float32, size)
	for _, s := range samples {
		simd.AddScaled(mean, s.X, 1/float32(len(samples)))
	}
	var total float32
	for _, s := range samples {
		for d, v := range s.X {
			scale[d] += (v - mean[d]) * (v - mean[d]) / float32(len(samples))
		}
	}
	var used float32
	for _, variance := range scale {
		total += variance
		if variance > 0 {
			used++
		}
	}
	floor, length := bagsRidge*total/max(used, 1)+1e-6, float32(1)
	for _, variance := range scale {
		length += variance / (variance + floor)
	}
	for d, variance := range scale {
		scale[d] = float32(1 / math.Sqrt(float64((variance+floor)*length)))
	}
	return zScores{mean, scale}
}
