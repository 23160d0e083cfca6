package parts

import (
	"image"
	"math/bits"

	"seelatch/engine/internal/pyramid"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

// grains sorts the patterns of simd.Patterns into bins. Each pattern whose brighter neighbours form one arc has
// its own, as in Ojala, Pietikäinen and Mäenpää's uniform patterns. The others go by how many neighbours are brighter.
var grains = func() (bins [256]uint8) {
	const scattered = 5 // bins, for 2 to 6 brighter neighbours
	next := uint8(scattered)
	for i := range bins {
		if pattern := uint8(i); bits.OnesCount8(pattern^bits.RotateLeft8(pattern, 1)) <= 2 {
			bins[i] = next
			next++
		} else {
			bins[i] = uint8(bits.OnesCount8(pattern) - 2)
		}
	}
	return bins
}()

// Texture walks down a level and counts the patterns round its pixels, which tell fur, cloth and paint apart
// where edge histograms cannot. It counts in blocks that lie on the corners of the compositions.
type Texture struct {
	params       *model.Parts
	luma         *pyramid.Padded
	next         int // the offset of the next row of pixels
	blocks       int // in a row
	patterns     []byte
	counts       []float32 // two rows of blocks
	upper, lower int       // where they start
}

// NewTexture allocates for areas up to the given number of compositions across.
func NewTexture(params *model.Parts, width int) *Texture {
	row := (width + 1) * model.TextureSize
	return &Texture{params: params, patterns: make([]byte, (width+2)*pyramid.Step), counts: make([]float32, 2*row+len(grains)), lower: row}
}

// Start prepares the texture under an area of compositions.
func (t *Texture) Start(level *pyramid.Level, area image.Rectangle) {
	const first = pyramid.BorderCells*simd.CellSide - pyramid.Step/2
	t.luma, t.blocks = &level.Channels[0], area.Dx()+1
	t.next = (first+area.Min.Y*pyramid.Step)*t.luma.Stride + first + area.Min.X*pyramid.Step
	t.Next()
}

// Next moves to the next row of compositions.
func (t *Texture) Next() {
	t.upper, t.lower = t.lower, t.upper
	counts := t.counts[t.lower:]
	clear(counts[:t.blocks*model.TextureSize])
	patterns := t.patterns[:(t.blocks*pyramid.Step+simd.PatternBlock-1)&^(simd.PatternBlock-1)]
	for range pyramid.Step {
		simd.Patterns(patterns, t.luma.Outer[t.next:], t.luma.Stride, byte(t.params.TextureMargin))
		t.next += t.luma.Stride
		tally(counts, patterns[:t.blocks*pyramid.Step])
	}
}

// tally counts one row of pixels. It is unrolled, and sees each block's bins through a window that any byte fits, to spare bounds checks.
func tally(counts []float32, patterns []byte) {
	bins := &grains
	for ; len(patterns) >= pyramid.Step; counts, patterns = counts[model.TextureSize:], patterns[pyramid.Step:] {
		block := (*[len(grains)]float32)(counts)
		block[bins[patterns[0]]]++
		block[bins[patterns[1]]]++
		block[bins[patterns[2]]]++
		block[bins[patterns[3]]]++
		block[bins[patterns[4]]]++
		block[bins[patterns[5]]]++
		block[bins[patterns[6]]]++
		block[bins[patterns[7]]]++
	}
}

// Describe writes the share of each bin in the 16 px round composition x, times the square of the texture's weight.
func (t *Texture) Describe(dst []float32, x int) {
	each := t.params.TextureWeight * t.params.TextureWeight / (4 * pyramid.Step * pyramid.Step)
	upper, lower := int32(t.upper), int32(t.lower)
	simd.Mix(dst[:model.TextureSize], t.counts[x*model.TextureSize:], []simd.Tap{
		{Offset: upper, Weight: each}, {Offset: upper + model.TextureSize, Weight: each},
		{Offset: lower, Weight: each}, {Offset: lower + model.TextureSize, Weight: each},
	})
}
