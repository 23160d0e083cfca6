package svm

import (
	"math"
	"math/rand/v2"
	"testing"

	"seelatch/engine/internal/fit"
)

func TestAThinnedSetStandsForEasySamplesToo(t *testing.T) {
	var l Set
	for i := range 9000 {
		l.Add(fit.Sample{Alpha: float32(i % 3), Cost: 1}, i%3)
	}
	l.Thin(3000, rand.New(rand.NewPCG(1, 2)))
	var kept, weights [3]float64
	for i, kind := range l.folds {
		kept[kind]++
		weights[kind] += float64(l.weights[i])
	}
	if len(l.Samples) != 3000 || kept[2] < 5*kept[0] || math.Abs(weights[0]-3000) > 750 || math.Abs(weights[2]-3000) > 150 {
		t.Errorf("kept %v, which stand for %v", kept, weights)
	}
}
