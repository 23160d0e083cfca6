package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	// leeway is how much stranger than any lighting of any training photo a frame may be at no cost.
	leeway = 1.4
	// familiarStops is how far the light may change, either way.
	familiarStops = 1.1
)

// learnFamiliar measures how far the scenes of a fixed camera's photos lie from their mean, since such
// photos say nothing of what other scenes hold. Photos taken by hand are meant to work anywhere.
func (t *trainer) learnFamiliar(ctx context.Context) error {
	const photos, everywhere = 40, 100
	familiar := &t.model.Scene
	*familiar = model.SceneModel{Mean: make([]float32, model.GridCells*t.model.Dims()), Radius: everywhere}
	if !t.fixedCamera {
		return nil
	}
	lights := []variant{{}, {stops: -familiarStops}, {stops: familiarStops * 0.7}, {grain: mostGrain}}
	picked := spread(len(t.examples), photos)
	bags := make([][]float32, len(picked)*len(lights))
	err := t.each(ctx, t.begin("Learning the light", len(bags)), len(bags), func(worker, i int) {
		t.eyes[worker].Extract(lights[i%len(lights)].of(&t.examples[picked[i/len(lights)]]).picture)
		bags[i] = slices.Clone(t.eyes[worker].Context()[:len(familiar.Mean)])
	})
	if err != nil {
		return err
	}
	for _, bag := range bags {
		simd.AddScaled(familiar.Mean, bag, 1/float32(len(bags)))
	}
	familiar.Radius = 0.05
	for _, bag := range bags {
		familiar.Radius = max(familiar.Radius, leeway*pipeline.NoveltyDistance(familiar.Mean, bag))
	}
	return nil
}
