// Package lexicon learns a codebook from photos, for training and for discovery.
package lexicon

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/parallel"
	"seelatch/engine/internal/parts"
	"seelatch/engine/internal/pyramid"
	"seelatch/engine/internal/simd"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// Draw returns the descriptors of count random parts from a box of a picture. Parts with edges are drawn more often,
// or a plain wall would take most of the words: a flat part has the weight flatShare, and one with edges up to 1 more.
func Draw(m *model.Model, picture *image.YCbCr, box geom.Box, count int, flatShare float32, r *rand.Rand) []float32 {
	levels := pyramid.New(picture, m.Size, m.Skipped)
	levels.Build(picture)
	scanner := parts.NewScanner(&m.Parts, levels.Levels[0].Grid.X)
	var all []model.Descriptor
	var cumulative []float32
	var total float32
	for l := range levels.Levels {
		level := &levels.Levels[l]
		area := box.Rect(level.Grid)
		scanner.Start(level, area)
		for range 2*area.Dy() + 1 {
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

// Words gives a model its words. sharpness is the Gibbs temperature over the mean squared distance to the nearest one.
func Words(m *model.Model, descriptors []float32, words int, sharpness float32, r *rand.Rand, workers *parallel.Pool) {
	centres, distance := fit.KMeans(descriptors, model.DescriptorSize, words, r, workers)
	m.Codebook.Temperature = max(sharpness*distance, 1e-3)
	for word := range slices.Chunk(centres, model.DescriptorSize) {
		m.Codebook.Words = append(m.Codebook.Words, model.Descriptor(word))
	}
}

// Cluster gives a model its Words, and the prototypes of their blocks.
func Cluster(m *model.Model, descriptors []float32, words int, sharpness float32, r *rand.Rand, workers *parallel.Pool) {
	Words(m, descriptors, words, sharpness, r, workers)
	var shapes, colours, lengths []float32
	for i, descriptor := range slices.Collect(slices.Chunk(descriptors, model.DescriptorSize)) {
		edges := descriptor[i%4*model.Bins:][:model.Bins]
		shape, length := direction(edges)
		colour, _ := direction(descriptor[4*model.Bins:])
		shapes, colours, lengths = append(shapes, shape[:]...), append(colours, colour[:]...), append(lengths, length)
	}
	prototypes := func(rows []float32) (out [model.Prototypes][model.Bins]float32) {
		centres, _ := fit.KMeans(rows, model.Bins, model.Prototypes, r, workers)
		for i := range out {
			out[i], _ = direction(centres[i*model.Bins:][:model.Bins])
		}
		return out
	}
	p := &m.Parts
	p.Shapes, p.Colours, p.Shares = prototypes(shapes), prototypes(colours), shareLevels(lengths)
}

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
