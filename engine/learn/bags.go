package learn

import (
	"math"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

var (
	bagsCost  = float32(1)
	bagsRidge = float32(1)
)

// learnBags fits a category's verification to the windows that its template was taught with.
func (t *trainer) learnBags(category int, all *lesson) {
	size := model.BagsSize(t.model.Dims())
	mean, scale := zScores(all.samples, size)
	for i := range all.samples {
		x := make([]float32, size+simd.Lanes)
		for d, v := range all.samples[i].X {
			x[d] = (v - mean[d]) * scale[d]
		}
		x[size], all.samples[i].X = 1, x
	}
	all.balance(bagsCost)
	learn := func(samples []fit.Sample) model.Linear {
		w := fit.Hinge(samples, size+simd.Lanes, t.random(fitStream, category))
		for d := range scale {
			w[d] *= scale[d]
		}
		return model.Linear{Weights: w[:size], Bias: w[size] - simd.Dot(w[:size], mean)}
	}
	t.model.Categories[category].Bags = learn(all.samples)
	for fold := range folds {
		t.heldOut[fold][category].Bags = learn(all.without(fold))
	}
}

// zScores gives the mean and the scale that even out the samples' values, and make their mean square length 1.
func zScores(samples []fit.Sample, size int) (mean, scale []float32) {
	mean, scale = make([]float32, size), make([]float32, size)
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
	return mean, scale
}
