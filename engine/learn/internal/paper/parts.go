package paper

import (
	"context"
	"slices"

	"seelatch/engine/internal/harris"
	"seelatch/engine/internal/lexicon"
	"seelatch/engine/internal/nkda"
	"seelatch/engine/internal/shape"
	"seelatch/engine/internal/simd"
	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
)

// learnWords clusters parts from all categories and scales into the codebook.
func (p *paperTrainer) learnWords(ctx context.Context) error {
	photos := samples.Spread(len(p.set.Photos), p.sampling.Photos)
	drawn, describers := make([][]float32, len(photos)), job.PerWorker(p.job, func() *harris.Describer { return harris.NewDescriber(&p.paper.Harris, p.model.Size) })
	err := p.job.Each(ctx, "Learning parts", len(photos), func(worker, i int) {
		d, r := describers[worker], p.job.Random(job.Patches, i)
		d.Describe(p.set.Photos[photos[i]].Picture)
		for range simd.Pad(p.sampling.Patches / len(photos)) {
			drawn[i] = append(drawn[i], d.Parts[r.IntN(len(d.Parts)/model.DescriptorSize)*model.DescriptorSize:][:model.DescriptorSize]...)
		}
	})
	if err != nil {
		return err
	}
	lexicon.Words(p.model, slices.Concat(drawn...), p.settings.Words, p.settings.Sharpness, p.job.Random(job.Words), p.job.Pool)
	return nil
}

// learnLandmarks takes the z-scores and the landmarks from random photos.
func (p *paperTrainer) learnLandmarks(ctx context.Context) error {
	r := p.job.Random(job.Landmarks)
	photos, sceneSamples := r.Perm(len(p.set.Photos)), make([]sceneSample, min(len(p.set.Photos), p.params.Landmarks/2))
	extractors := job.PerWorker(p.job, func() *harris.Extractor { return harris.NewExtractor(p.model) })
	err := p.job.Each(ctx, "Learning compositions", len(sceneSamples), func(worker, i int) {
		e := extractors[worker]
		e.Extract(p.set.Photos[photos[i]].Picture)
		sceneSamples[i] = sceneSample{slices.Clone(e.Candidates), slices.Clone(e.Values)}
	})
	if err == nil {
		p.paper.Harris.Scores = p.chooseLandmarks(sceneSamples, extractors[0].Dims, r)
	}
	return err
}

// observe computes every photo's kernels, which all later steps work from.
func (p *paperTrainer) observe(ctx context.Context) error {
	p.scenes = make([]shape.Scene, len(p.set.Photos))
	observers := job.PerWorker(p.job, func() *shape.Observer { return shape.NewObserver(p.model) })
	return p.job.Each(ctx, "Describing photos", len(p.set.Photos), func(worker, i int) {
		p.scenes[i] = observers[worker].Observe(p.set.Photos[i].Picture).Clone()
	})
}

// learnScenes learns P(c | gᴵ).
func (p *paperTrainer) learnScenes(ctx context.Context) error {
	dims, count := len(p.scenes[0].Context), simd.Pad(min(len(p.scenes), p.settings.SceneLandmarks))
	var points []float32
	for m := range count {
		points = append(points, p.scenes[m*len(p.scenes)/count].Context...)
	}
	p.paper.Scenes = nkda.NewLandmarks(points, dims, p.settings.SceneFall)
	p.analysers = job.PerWorker(p.job, func() *shape.Analyser { return shape.NewAnalyser(p.model) })
	for _, a := range p.analysers {
		p.binders = append(p.binders, a.Binder)
	}
	photos, rows := make([]view, len(p.scenes)), make([][]float32, len(p.scenes))
	err := p.job.Each(ctx, "Learning scenes", len(rows), func(worker, i int) {
		photos[i] = p.viewOf(i)
		rows[i] = slices.Clone(p.analyse(worker, &photos[i]).SceneKernels())
	})
	if err != nil {
		return err
	}
	basis := nkda.NewBasis(nkda.NewKernel(p.paper.Scenes, dims).Apply(nil, points), count, count, p.job.Pool)
	p.keep(p.classify(basis, photos, rows, count, p.sceneRidge), func(s *model.Shape) *model.Bank { return &s.Context })
	return nil
}
