package classify

import (
	"context"
	"slices"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/simd"
	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
)

// Scenes measures how far a fixed camera's photos lie from their mean, since they say nothing of what other scenes hold. Grey and
// night copies have means of their own. Photos taken by hand are meant to work anywhere, so their radius takes in every scene.
func Scenes(ctx context.Context, in *Input) (colour model.SceneModel, others []model.SceneModel, err error) {
	const everywhere = 100
	if !in.FixedCamera {
		return model.SceneModel{Mean: make([]float32, model.GridCells*in.Space.Model.Dims()), Radius: everywhere}, nil, nil
	}
	p, augment := &in.Params.Scene, &in.Params.Augment
	day := []samples.Augmentation{{}, {Stops: -p.Darker}, {Stops: p.Brighter}, {Light: samples.Light{Noise: augment.Noise}}}
	photos := samples.Some(in.Set.Photos, p.Photos)
	colour, err = fitScene(ctx, in, photos, len(day), func(n int) samples.Augmentation { return day[n%len(day)] })
	if err != nil || augment.GreyShare == 0 {
		return colour, nil, err
	}
	grey, err := fitScene(ctx, in, samples.Some(photos, p.Photos/3), len(day), func(n int) samples.Augmentation {
		a := day[n%len(day)]
		a.Grey = true
		return a
	})
	if err != nil {
		return colour, nil, err
	}
	night, err := fitScene(ctx, in, photos, 1, func(n int) samples.Augmentation {
		return samples.Augmentation{Light: samples.Night(augment, in.Job.Random(job.Scenes, n))}
	})
	return colour, []model.SceneModel{grey, night}, err
}

func fitScene(ctx context.Context, in *Input, photos []samples.Photo, copies int, augment func(n int) samples.Augmentation) (model.SceneModel, error) {
	const leastRadius = 0.05
	scene := model.SceneModel{Mean: make([]float32, model.GridCells*in.Space.Model.Dims()), Radius: leastRadius}
	bags := make([][]float32, len(photos)*copies)
	err := in.Job.Each(ctx, "Learning the light", len(bags), func(worker, n int) {
		pipe := in.Space.Pipelines[worker]
		pipe.Extract(augment(n).Of(&photos[n/copies]).Picture)
		bags[n] = slices.Clone(pipe.Context()[:len(scene.Mean)])
	})
	if err != nil {
		return scene, err
	}
	for _, bag := range bags {
		simd.AddScaled(scene.Mean, bag, 1/float32(len(bags)))
	}
	for _, bag := range bags {
		scene.Radius = max(scene.Radius, in.Params.Scene.Leeway*pipeline.NoveltyDistance(scene.Mean, bag))
	}
	return scene, nil
}
