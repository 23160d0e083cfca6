package learn

import (
	"context"
	"image"
	"slices"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/lexicon"
	"seelatch/engine/internal/simd"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const (
	// The first words weigh colour as the descriptor does, and the second family weighs it less.
	colourWords, shapeWords = 32, 48
	shapeColour             = 0.27
	// sharpness is the Gibbs temperature over the mean squared distance to the nearest word.
	sharpness    = 0.3
	samplePhotos = 300
	sampleParts  = 24_000
	// objectShare of a photo's parts are drawn from its boxes, so that the words describe the objects.
	objectShare = 0.7
	flatShare   = 0.1
)

// learnCodebook clusters parts from all categories into words, and their blocks into prototypes.
func (t *trainer) learnCodebook(ctx context.Context) error {
	t.model.Parts = model.Parts{EdgeFloor: 12, ColourWeight: 0.8, ColourGain: 3, TextureWeight: 1.4, TextureMargin: 2}
	t.model.Codebook = model.Codebook{}
	photos := spread(len(t.examples), samplePhotos)
	drawn := make([][]float32, len(photos))
	err := t.each(ctx, t.begin("Learning parts", len(photos)), len(photos), func(_, i int) {
		e, r, count := &t.examples[photos[i]], t.random(partStream, photos[i]), simd.Pad(sampleParts/len(photos))
		for _, m := range e.marks {
			drawn[i] = append(drawn[i], lexicon.Draw(t.model, e.picture, m.box, int(objectShare*float64(count))/len(e.marks), flatShare, r)...)
		}
		drawn[i] = append(drawn[i], lexicon.Draw(t.model, e.picture, geom.Whole, count-len(drawn[i])/model.DescriptorSize, flatShare, r)...)
	})
	if err != nil {
		return err
	}
	descriptors, r, times := slices.Concat(drawn...), t.random(wordStream), 1
	if t.opt.Preset == Accurate {
		times = 2
	}
	lexicon.Cluster(t.model, descriptors, times*colourWords, sharpness, r, t.workers)
	lexicon.AddFamily(&t.model.Codebook, descriptors, times*shapeWords, shapeColour, sharpness, r, t.workers)
	t.cache = codebook.NewCache(&t.model.Parts, &t.model.Codebook)
	t.openEyes()
	return t.learnWhitener(ctx)
}

// learnWhitener measures how the compositions in a window vary.
func (t *trainer) learnWhitener(ctx context.Context) error {
	const samples, side, ridge, contrast = 2400, 7, 0.3, 0.3
	photos, size := spread(len(t.examples), samplePhotos), model.GridCells*t.model.Dims()
	each := samples / len(photos)
	drawn := make([]float32, len(photos)*each*size)
	err := t.each(ctx, t.begin("Learning compositions", len(photos)), len(photos), func(worker, i int) {
		eye, r := t.eyes[worker], t.random(whitenStream, i)
		eye.Extract(t.examples[photos[i]].picture)
		for window := range slices.Chunk(drawn[i*each*size:][:each*size], size) {
			field := &eye.Fields[r.IntN(r.IntN(len(eye.Fields))+1)]
			at := image.Pt(r.IntN(max(field.Grid.X-side, 0)+1), r.IntN(max(field.Grid.Y-side, 0)+1))
			eye.Pooler.Pool(window, field, image.Rect(0, 0, side, side).Add(at))
		}
	})
	if err != nil {
		return err
	}
	t.model.Mean = make([]float32, t.model.Dims())
	for cell := range slices.Chunk(drawn, t.model.Dims()) {
		simd.AddScaled(t.model.Mean, cell, float32(len(cell))/float32(len(drawn)))
	}
	simd.Root(t.model.Mean)
	t.whitener = fit.NewGridWhitener(drawn, t.model.Dims(), [fit.Bands]int{256, 128, 64, 40}, ridge, contrast)
	return nil
}
