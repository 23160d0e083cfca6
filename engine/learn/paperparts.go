package learn

import (
	"cmp"
	"context"
	"slices"

	"seelatch/engine/internal/harris"
	"seelatch/engine/internal/lexicon"
	"seelatch/engine/internal/nkda"
	"seelatch/engine/internal/shape"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	paperWords = 200
	// paperSharpness is the Gibbs temperature over the mean squared distance to the nearest word.
	paperSharpness = 0.2
	sceneLandmarks = 1024
	sceneFall      = 0.5
)

// learnWords clusters parts from all categories and scales into the codebook.
func (p *paperTrainer) learnWords(ctx context.Context) error {
	params := &p.paper.Harris
	*params = model.Harris{
		Points: 800, Weakest: 10, Scales: []int{0, 1, 2}, Strengths: [3]float32{20, 48, 100},
		EdgeFloor: 20, StrengthWeight: 0.3, ColourWeight: 0.15, Grey: p.settings.Grey, Compositions: 40, Radius: 1.5 * harris.Patch,
	}
	if p.settings.Scales != nil {
		params.Scales = p.settings.Scales
	}
	photos := spread(len(p.examples), samplePhotos)
	drawn, describers := make([][]float32, len(photos)), perWorker(p.trainer, func() *harris.Describer { return harris.NewDescriber(params, p.model.Size) })
	err := p.each(ctx, p.begin("Learning parts", len(photos)), len(photos), func(worker, i int) {
		d, r := describers[worker], p.random(partStream, i)
		d.Describe(p.examples[photos[i]].picture)
		for range simd.Pad(sampleParts / len(photos)) {
			drawn[i] = append(drawn[i], d.Parts[r.IntN(len(d.Parts)/model.DescriptorSize)*model.DescriptorSize:][:model.DescriptorSize]...)
		}
	})
	if err != nil {
		return err
	}
	lexicon.Words(p.model, slices.Concat(drawn...), cmp.Or(p.settings.Words, paperWords), paperSharpness, p.random(wordStream), p.workers)
	return nil
}

// learnLandmarks takes the z-scores and the landmarks from random photos.
func (p *paperTrainer) learnLandmarks(ctx context.Context) error {
	r := p.random(landmarkStream)
	photos, specimens := r.Perm(len(p.examples)), make([]specimen, min(len(p.examples), p.budget.landmarks/2))
	extractors := perWorker(p.trainer, func() *harris.Extractor { return harris.NewExtractor(p.model) })
	err := p.each(ctx, p.begin("Learning compositions", len(specimens)), len(specimens), func(worker, i int) {
		e := extractors[worker]
		e.Extract(p.examples[photos[i]].picture)
		specimens[i] = specimen{slices.Clone(e.Candidates), slices.Clone(e.Values)}
	})
	if err == nil {
		p.paper.Harris.Scores = p.chooseLandmarks(specimens, extractors[0].Dims, r)
	}
	return err
}

// observe computes every photo's kernels, which all later steps work from.
func (p *paperTrainer) observe(ctx context.Context) error {
	p.scenes = make([]shape.Scene, len(p.examples))
	observers := perWorker(p.trainer, func() *shape.Observer { return shape.NewObserver(p.model) })
	return p.each(ctx, p.begin("Describing photos", len(p.examples)), len(p.examples), func(worker, i int) {
		p.scenes[i] = observers[worker].Observe(p.examples[i].picture).Clone()
	})
}

// learnScenes learns P(c | gᴵ).
func (p *paperTrainer) learnScenes(ctx context.Context) error {
	dims, count := len(p.scenes[0].Context), simd.Pad(min(len(p.scenes), sceneLandmarks))
	var points []float32
	for m := range count {
		points = append(points, p.scenes[m*len(p.scenes)/count].Context...)
	}
	p.paper.Scenes = nkda.NewLandmarks(points, dims, sceneFall)
	p.analysers = perWorker(p.trainer, func() *shape.Analyser { return shape.NewAnalyser(p.model) })
	for _, a := range p.analysers {
		p.binders = append(p.binders, a.Binder)
	}
	photos, rows := make([]view, len(p.scenes)), make([][]float32, len(p.scenes))
	err := p.each(ctx, p.begin("Learning scenes", len(rows)), len(rows), func(worker, i int) {
		photos[i] = p.viewOf(i)
		rows[i] = slices.Clone(p.analyse(worker, &photos[i]).SceneKernels())
	})
	if err != nil {
		return err
	}
	basis := nkda.NewBasis(nkda.NewKernel(p.paper.Scenes, dims).Apply(nil, points), count, count, p.workers)
	p.keep(p.classify(basis, photos, rows, count, p.sceneRidge), func(s *model.Shape) *model.Bank { return &s.Context })
	return nil
}
