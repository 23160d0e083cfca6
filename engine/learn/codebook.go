package learn

import (
	"context"
	"image"
	"math"
	"slices"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/parts"
	"seelatch/engine/internal/pyramid"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

var (
	words = 128
	// sharpness is the Gibbs temperature over the mean squared distance to the nearest word.
	sharpness    = float32(0.35)
	defaultParts = model.Parts{EdgeFloor: 12, ColourWeight: 0.7, ColourGain: 3}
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
		drawn[i] = t.drawParts(photos[i], simd.Pad(sampleParts/len(photos)))
	})
	if err != nil {
		return err
	}
	descriptors, r := slices.Concat(drawn...), t.random(wordStream)
	centres, distance := fit.KMeans(descriptors, model.DescriptorSize, words, r, t.workers)
	t.model.Codebook.Temperature = max(sharpness*distance, 1e-3)
	for word := range slices.Chunk(centres, model.DescriptorSize) {
		t.model.Codebook.Words = append(t.model.Codebook.Words, model.Descriptor(word))
	}

	var shapes, colours, lengths []float32
	for i, descriptor := range slices.Collect(slices.Chunk(descriptors, model.DescriptorSize)) {
		edges := descriptor[i%4*model.Bins:][:model.Bins]
		shape, length := direction(edges)
		colour, _ := direction(descriptor[4*model.Bins:])
		shapes, colours, lengths = append(shapes, shape[:]...), append(colours, colour[:]...), append(lengths, length)
	}
	prototypes := func(rows []float32) (out [model.Prototypes][model.Bins]float32) {
		centres, _ := fit.KMeans(rows, model.Bins, model.Prototypes, r, t.workers)
		for i := range out {
			out[i], _ = direction(centres[i*model.Bins:][:model.Bins])
		}
		return out
	}
	p := &t.model.Parts
	p.Shapes, p.Colours, p.Shares = prototypes(shapes), prototypes(colours), shareLevels(lengths)
	t.cache = codebook.NewCache(p, &t.model.Codebook)
	t.openEyes()
	return nil
}

// drawParts returns the descriptors of count random parts. Parts with edges are drawn more often,
// or a plain wall would take most of the words.
func (t *trainer) drawParts(photo, count int) []float32 {
	e, r := &t.examples[photo], t.random(partStream, photo)
	levels := pyramid.New(e.picture, t.model.Size)
	levels.Build(e.picture)
	scanner := parts.NewScanner(&t.model.Parts, e.grid().X)
	var all []model.Descriptor
	var cumulative []float32
	var total float32
	for l := range levels.Levels {
		level := &levels.Levels[l]
		scanner.Start(level, image.Rectangle{Max: level.Grid})
		for range 2*level.Grid.Y + 1 {
			scanner.Next()
			for x := r.IntN(2); x < scanner.Count; x += 2 {
				var d model.Descriptor
				scanner.Describe(&d, x)
				total += flatShare + simd.Dot(d[:4*model.Bins], d[:4*model.Bins])
				all, cumulative = append(all, d), append(cumulative, total)
			}
		}
	}
	drawn := make([]float32, 0, count*model.DescriptorSize)
	for range count {
		i, _ := slices.BinarySearch(cumulative, r.Float32()*total)
		drawn = append(drawn, all[i][:]...)
	}
	return drawn
}

var flatShare = float32(0.1)

// direction splits a block into a unit vector and a length. An empty block points nowhere in particular.
func direction(block []float32) (unit [model.Bins]float32, length float32) {
	length = float32(math.Sqrt(float64(simd.Dot(block, block))))
	for k := range unit {
		unit[k] = 1 / float32(math.Sqrt(model.Bins))
		if length > 1e-6 {
			unit[k] = block[k] / length
		}
	}
	return unit, length
}

// shareLevels is k-means on a line.
func shareLevels(lengths []float32) (levels [model.ShareLevels]float32) {
	for i := range levels {
		levels[i] = 0.8 * (float32(i) + 0.5) / model.ShareLevels
	}
	for range 20 {
		var sums, counts [model.ShareLevels]float32
		for _, length := range lengths {
			level := 0
			for level+1 < len(levels) && 2*length > levels[level]+levels[level+1] {
				level++
			}
			sums[level] += length
			counts[level]++
		}
		for i, count := range counts {
			if count > 0 {
				levels[i] = sums[i] / count
			}
		}
	}
	return levels
}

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
