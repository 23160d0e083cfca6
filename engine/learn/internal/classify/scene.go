package classify

import (
	"context"
	"slices"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/simd"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
)

// Scene measures how far a fixed camera's photos lie from their mean, since they say nothing of what other
// scenes hold. Photos taken by hand are meant to work anywhere, so their radius takes in every scene.
func Scene(ctx context.Context, in *Input) (model.SceneModel, error) {
	const everywhere, leastRadius = 100, 0.05
	p, scene := &in.Params.Scene, model.SceneModel{Mean: make([]float32, model.GridCells*in.Space.Model.Dims()), Radius: everywhere}
	if !in.FixedCamera {
		return scene, nil
	}
	lights := []samples.Augmentation{{}, {Stops: -p.Darker}, {Stops: p.Brighter}, {Noise: in.Params.Augment.Noise}}
	photos := samples.Some(in.Set.Photos, p.Photos)
	bags := make([][]float32, len(photos)*len(lights))
	err := in.Job.Each(ctx, "Learning the light", len(bags), func(worker, i int) {
		pipe := in.Space.Pipelines[worker]
		pipe.Extract(lights[i%len(lights)].Of(&photos[i/len(lights)]).Picture)
		bags[i] = slices.Clone(pipe.Context()[:len(scene.Mean)])
	})
	if err != nil {
		return scene, err
	}
	for _, bag := range bags {
		simd.AddScaled(scene.Mean, bag, 1/float32(len(bags)))
	}
	scene.Radius = leastRadius
	for _, bag := range bags {
		scene.Radius = max(scene.Radius, p.Leeway*pipeline.NoveltyDistance(scene.Mean, bag))
	}
	return scene, nil
}
