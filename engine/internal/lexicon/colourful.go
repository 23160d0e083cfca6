package lexicon

import (
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/crew"
	"seelatch/engine/internal/fit"
	"seelatch/internal/model"
)

// AddColourful clusters the descriptors again with their colour boosted, and appends those words to the codebook.
func AddColourful(book *model.Codebook, descriptors []float32, words int, boost, sharpness float32, r *rand.Rand, workers *crew.Crew) {
	scaleColour := func(rows []float32, factor float32) {
		for row := range slices.Chunk(rows, model.DescriptorSize) {
			for k := model.DescriptorSize - model.Bins; k < len(row); k++ {
				row[k] *= factor
			}
		}
	}
	boosted := slices.Clone(descriptors)
	scaleColour(boosted, boost)
	centres, distance := fit.KMeans(boosted, model.DescriptorSize, words, r, workers)
	scaleColour(centres, 1/boost)
	for word := range slices.Chunk(centres, model.DescriptorSize) {
		book.Words = append(book.Words, model.Descriptor(word))
	}
	book.Colourful = model.Colourful{Words: words, Boost: boost, Temperature: max(sharpness*distance, 1e-3)}
}
