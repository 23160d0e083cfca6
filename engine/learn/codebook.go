package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/lexicon"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

var (
	words          = 96
	colourfulWords = 48
	colourBoost    = float32(5)
	// sharpness is the Gibbs temperature over the mean squared distance to the nearest word.
	sharpness    = float32(0.3)
	defaultParts = model.Parts{EdgeFloor: 12, ColourWeight: 0.2, ColourGain: 3}
	whitenRidge  = 1.0
)

const (
	samplePhotos = 300
	sampleParts  = 24_000
)

// learnCodebook clusters parts from all categories into words, and their blocks into prototypes.
func (t *trainer) learnCodebook(ctx context.Context) error {
	t.model.Parts = defaultParts
	photos := spread(len(t.examples), samplePhotos)
	drawn := make([][]float32, len(photos))
	err := t.each(ctx, t.begin("Learning parts", len(photos)), len(photos), func(_, i int) {
		drawn[i] = lexicon.Draw(t.model, t.examples[photos[i]].picture, simd.Pad(sampleParts/len(photos)), flatShare, t.random(partStream, photos[i]))
	})
	if err != nil {
		return err
	}
	descriptors, r := slices.Concat(drawn...), t.random(wordStream)
	lexicon.Cluster(t.model, descriptors, words, sharpness, r, t.workers)
	lexicon.AddColourful(&t.model.Codebook, descriptors, colourfulWords, colourBoost, sharpness, r, t.workers)
	t.cache = codebook.NewCache(&t.model.Parts, &t.model.Codebook)
	t.openEyes()
	return nil
}

var flatShare = float32(0.1)

// learnWhitener measures how compositions vary.
func (t *trainer) learnWhitener(ctx context.Context) error {
	const samples = 8000
	photos := spread(len(t.examples), samplePhotos)
	drawn := make([][]float32, len(photos))
	err := t.each(ctx, t.begin("Learning compositions", len(photos)), len(photos), func(worker, i int) {
		eye, r := t.eyes[worker], t.random(whitenStream, i)
		eye.Extract(t.examples[photos[i]].picture)
		for range samples / len(photos) {
			field := &eye.Fields[r.IntN(len(eye.Fields))]
			drawn[i] = append(drawn[i], field.At(r.IntN(field.Grid.X), r.IntN(field.Grid.Y))...)
		}
	})
	if err != nil {
		return err
	}
	t.whitener = fit.NewWhitener(slices.Concat(drawn...), t.model.Dims(), whitenRidge)
	t.model.Mean = slices.Clone(t.whitener.Mean())
	simd.Root(t.model.Mean)
	return nil
}
