// Package compose is stage 4: compositions of neighbouring parts (Eq. 3), and bags of those (Eq. 9).
package compose

import (
	"image"
	"slices"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/parts"
	"seelatch/engine/internal/pyramid"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

// Field holds the compositions of one level, row by row. Each is the root of the mean distribution
// of 3×3 parts, followed by the descriptor of the middle one.
type Field struct {
	Grid   image.Point
	Dims   int
	Values []float32 // with room for simd.Project to read past the last row
}

// Reshape gives the field a size, in the memory that it has if that is enough.
func (f *Field) Reshape(grid image.Point, dims int) {
	size := (grid.X*grid.Y + simd.RowBlock - 1) * dims
	*f = Field{grid, dims, slices.Grow(f.Values[:0], size)[:size]}
}

// At returns one composition.
func (f *Field) At(x, y int) []float32 { return f.Values[(y*f.Grid.X+x)*f.Dims:][:f.Dims] }

// Composer streams a level through stages 2 to 4. It holds three rows of part distributions.
type Composer struct {
	cache   *codebook.Cache
	scanner *parts.Scanner
	factors []simd.Factors
	kernels []float32
	scales  []float32
}

// NewComposer allocates for areas up to the given number of compositions across.
func NewComposer(params *model.Parts, cache *codebook.Cache, width int) *Composer {
	count := 2*width + 1
	return &Composer{
		cache: cache, scanner: parts.NewScanner(params, width), factors: make([]simd.Factors, count),
		kernels: make([]float32, 3*count*cache.Words), scales: make([]float32, 3*count),
	}
}

// Compose fills an area of the field.
func (c *Composer) Compose(field *Field, level *pyramid.Level, area image.Rectangle) {
	c.scanner.Start(level, area)
	words, count := c.cache.Words, c.scanner.Count
	encode := func(row int) int {
		first := row % 3 * count
		c.scanner.Next()
		c.cache.Encode(c.kernels[first*words:], c.scales[first:], c.factors, c.scanner)
		return first
	}
	rows := [3]int{2: encode(0)}
	for y := range area.Dy() {
		rows[0], rows[1] = rows[2], encode(2*y+1)
		for x := range area.Dx() {
			c.scanner.Describe((*model.Descriptor)(field.At(area.Min.X+x, area.Min.Y+y)[words:]), 2*x+1)
			if AppendedColour != 1 {
				col := field.At(area.Min.X+x, area.Min.Y+y)[words+32:]
				simd.AddScaled(col, col, AppendedColour-1)
			}
		}
		rows[2] = encode(2*y + 2)
		for x := range area.Dx() {
			var taps [9]simd.Tap
			for i, first := range rows {
				part := first + 2*x
				scales, at, w := (*[3]float32)(c.scales[part:]), int32(part*words), &Pooling[i]
				taps[3*i] = simd.Tap{Offset: at, Weight: scales[0] * w[0]}
				taps[3*i+1] = simd.Tap{Offset: at + int32(words), Weight: scales[1] * w[1]}
				taps[3*i+2] = simd.Tap{Offset: at + int32(2*words), Weight: scales[2] * w[2]}
			}
			mean := field.At(area.Min.X+x, area.Min.Y+y)[:words]
			simd.Mix(mean, c.kernels, taps[:])
			simd.Root(mean)
		}
	}
}

var Pooling = [3][3]float32{{1. / 9, 1. / 9, 1. / 9}, {1. / 9, 1. / 9, 1. / 9}, {1. / 9, 1. / 9, 1. / 9}}
