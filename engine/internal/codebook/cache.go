// Package codebook is stage 3: each part becomes a Gibbs distribution over the words (Eq. 2).
package codebook

import (
	"math"
	"slices"

	"seelatch/engine/internal/parts"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	edgeRows = model.Prototypes * model.ShareLevels // for each of the four subpatches
	// smallest keeps a product of five rows, and its share of a composition, from going denormal.
	smallest = 1e-6
)

// Cache holds the kernel exp(−d/T) between every quantised block and the same block of every word.
// The kernel of a whole descriptor is the product of its five blocks' rows.
type Cache struct {
	Families []Family // which together are the words, in order
	floor    float32
	limits   [model.ShareLevels - 1]float32 // the shares of energy between the levels
}

// Family is the words over which a part has one distribution.
type Family struct {
	Words int
	table []float32
}

// NewCache tabulates a model's kernel.
func NewCache(params *model.Parts, book *model.Codebook) *Cache {
	first := len(book.Words) - book.Second.Words
	c := &Cache{floor: params.EdgeFloor, Families: []Family{newFamily(params, book.Words[:first], book.Temperature, 1)}}
	if book.Second.Words > 0 {
		c.Families = append(c.Families, newFamily(params, book.Words[first:], book.Second.Temperature, book.Second.Colour))
	}
	for i := range c.limits {
		between := (params.Shares[i] + params.Shares[i+1]) / 2
		c.limits[i] = between * between
	}
	return c
}

func newFamily(params *model.Parts, words []model.Descriptor, temperature, colourScale float32) Family {
	table := make([]float32, 0, (4*edgeRows+model.Prototypes)*len(words))
	addRow := func(block int, direction [model.Bins]float32, length, temperature float32) {
		for w := range words {
			var distance float32
			for k, v := range direction {
				d := length*v - words[w][block*model.Bins+k]
				distance += d * d
			}
			table = append(table, distance)
		}
		row := table[len(table)-len(words):]
		nearest := slices.Min(row) // a factor common to a row cancels in the distribution
		for w, distance := range row {
			row[w] = float32(max(math.Exp(float64((nearest-distance)/temperature)), smallest))
		}
	}
	for block := range 4 {
		for _, share := range params.Shares {
			for _, shape := range params.Shapes {
				addRow(block, shape, share, temperature)
			}
		}
	}
	for _, colour := range params.Colours {
		addRow(4, colour, params.ColourWeight, temperature/(colourScale*colourScale))
	}
	return Family{len(words), table}
}

// Kernels writes each part's kernel against the family's words, and the scale that makes it a distribution.
func (f *Family) Kernels(kernels, scales []float32, factors []simd.Factors) {
	simd.Products(kernels, scales, f.table, factors, f.Words)
}

// Quantise finds the five table rows of each part in the scanner's row.
func (c *Cache) Quantise(factors []simd.Factors, row *parts.Scanner) {
	n := row.Count
	factors = factors[:n]
	e0, e1, e2, e3 := row.Upper.Energy[:n], row.Upper.Energy[2:][:n], row.Lower.Energy[:n], row.Lower.Energy[2:][:n]
	c0, c1, c2, c3 := row.Upper.Codes[:n], row.Upper.Codes[2:][:n], row.Lower.Codes[:n], row.Lower.Codes[2:][:n]
	colours := row.Colour.Codes[:n]
	for x := range factors {
		total := e0[x] + e1[x] + e2[x] + e3[x] + c.floor
		low, high := total*c.limits[0], total*c.limits[1]
		level := func(energy float32) int32 {
			// Sign bits, because a branch here is a coin toss.
			return int32(math.Float32bits(low-energy)>>31+math.Float32bits(high-energy)>>31) * model.Prototypes
		}
		f := &factors[x]
		f[0] = uint16(level(e0[x]) + c0[x])
		f[1] = uint16(level(e1[x]) + c1[x] + edgeRows)
		f[2] = uint16(level(e2[x]) + c2[x] + 2*edgeRows)
		f[3] = uint16(level(e3[x]) + c3[x] + 3*edgeRows)
		f[4] = uint16(colours[x] + 4*edgeRows)
	}
}
