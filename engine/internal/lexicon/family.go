package lexicon

import (
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/parallel"
	"seelatch/internal/model"
)

// AddFamily clusters the descriptors again with their colour scaled, and appends those words to the codebook.
func AddFamily(book *model.Codebook, descriptors []float32, words int, colour, sharpness float32, r *rand.Rand, workers *parallel.Pool) {
	scaleColour := func(rows []float32, factor float32) {
		for row := range slices.Chunk(rows, model.DescriptorSize) {
			for k := model.DescriptorSize - model.Bins; k < len(row); k++ {
				row[k] *= factor
			}
		}
	}
	scaled := slices.Clone(descriptors)
	scaleColour(scaled, colour)
	centres, distance := fit.KMeans(scaled, model.DescriptorSize, words, r, workers)
	scaleColour(centres, 1/colour)
	for word := range slices.Chunk(centres, model.DescriptorSize) {
		book.Words = append(book.Words, model.Descriptor(word))
	}
	book.Second = model.Family{Words: words, Colour: colour, Temperature: max(sharpness*distance, 1e-3)}
}
