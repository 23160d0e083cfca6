// Package parts is stage 2: 16 px patches every 4 px, described by edge and colour histograms (Eq. 1).
package parts

import (
	"image"
	"math"

	"seelatch/engine/internal/pyramid"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	patchCells = 4
	sumPlanes  = model.Bins + 1 // what simd.CellSums writes
)

// Blocks is a row of descriptor blocks.
type Blocks struct {
	roots  []float32 // a plane for each bin
	Energy []float32 // the sum of an edge block's bins, before their roots were taken
	Codes  []int32   // the nearest prototype
}

// Scanner walks down a level one row of parts at a time, and holds only the cells that it still needs.
// Part x is made of Upper and Lower at x and x+2, and of Colour at x.
type Scanner struct {
	Upper, Lower *Blocks
	Colour       Blocks
	Count        int // parts in a row

	params  *model.Parts
	level   *pyramid.Level
	next    image.Point // the next row's first cell, counted from the border's corner
	stride  int
	sums    []float32 // 2 rows of cells
	colours []float32 // 4 rows of cells
	edges   [3]Blocks
	scratch []float32
}

// NewScanner allocates for areas up to the given number of compositions across.
func NewScanner(params *model.Parts, width int) *Scanner {
	stride := simd.Pad(2*width + patchCells)
	planes := func(n int) []float32 { return make([]float32, n*stride+simd.Lanes) }
	blocks := func() Blocks { return Blocks{planes(model.Bins), planes(1), make([]int32, stride)} }
	return &Scanner{
		params: params, sums: planes(2 * sumPlanes), colours: planes(patchCells * model.Bins), scratch: planes(model.Bins),
		Colour: blocks(), edges: [3]Blocks{blocks(), blocks(), blocks()},
	}
}

// Start prepares the parts under an area of compositions: 2·height+1 rows of 2·width+1.
func (s *Scanner) Start(level *pyramid.Level, area image.Rectangle) {
	s.level, s.next, s.Count = level, area.Min.Mul(2), 2*area.Dx()+1
	s.stride = simd.Pad(s.Count + patchCells - 1)
	s.readCells()
	for range patchCells - 2 {
		s.readCells()
		s.poolEdges()
	}
}

// Next moves to the next row of parts.
func (s *Scanner) Next() {
	s.readCells()
	s.poolEdges()
	s.poolColours()
}

func (s *Scanner) readCells() {
	at, n := s.next, s.Count+patchCells-1
	s.next.Y++
	luma, cb, cr := &s.level.Channels[0], &s.level.Channels[1], &s.level.Channels[2]
	sums := s.sums[at.Y%2*sumPlanes*s.stride:]
	simd.CellSums(sums, s.stride, luma.Outer[(at.Y*luma.Stride+at.X)*simd.CellSide:], luma.Stride, (n+3)&^3)
	chroma := at.Y*cb.Stride + at.X
	colourBins(s.colours[at.Y%patchCells*model.Bins*s.stride:], s.stride,
		sums[model.Bins*s.stride:], cb.Outer[chroma:][:n], cr.Outer[chroma:][:n], s.params.ColourGain)
}

// poolEdges makes a row of subpatches from the last two rows of cells.
func (s *Scanner) poolEdges() {
	const perPixel = 1.0 / (4 * simd.CellSide * simd.CellSide)
	s.Upper, s.Lower = &s.edges[(s.next.Y+1)%3], &s.edges[s.next.Y%3]
	stride, other := int32(s.stride), int32(sumPlanes*s.stride)
	roots := s.Lower.roots[:model.Bins*s.stride]
	simd.Mix(s.scratch[:len(roots)], s.sums, []simd.Tap{
		{Offset: 0, Weight: perPixel}, {Offset: 1, Weight: perPixel},
		{Offset: other, Weight: perPixel}, {Offset: other + 1, Weight: perPixel},
	})
	var all [model.Bins]simd.Tap
	for k := range int32(model.Bins) {
		w := &binWeights[k]
		simd.Mix(roots[k*stride:][:stride], s.scratch, []simd.Tap{
			{Offset: (k + model.Bins - 1) % model.Bins * stride, Weight: w[0]},
			{Offset: k * stride, Weight: w[1]},
			{Offset: (k + 1) % model.Bins * stride, Weight: w[2]},
		})
		all[k] = simd.Tap{Offset: k * stride, Weight: 1}
	}
	simd.Mix(s.Lower.Energy[:stride], roots, all[:])
	simd.Root(roots)
	simd.Nearest(s.Lower.Codes[:stride], roots, s.stride, (*simd.Centres)(&s.params.Shapes))
}

func (s *Scanner) poolColours() {
	roots := s.Colour.roots[:model.Bins*s.stride]
	var down, across [patchCells]simd.Tap
	for i := range patchCells {
		down[i] = simd.Tap{Offset: int32(i * len(roots)), Weight: 1.0 / patchCells}
		across[i] = simd.Tap{Offset: int32(i), Weight: 1.0 / patchCells}
	}
	simd.Mix(s.scratch[:len(roots)], s.colours, down[:])
	simd.Mix(roots, s.scratch, across[:])
	simd.Root(roots)
	simd.Nearest(s.Colour.Codes[:s.stride], roots, s.stride, (*simd.Centres)(&s.params.Colours))
}

// Describe writes the exact descriptor of part x.
func (s *Scanner) Describe(dst *model.Descriptor, x int) {
	upper, lower := s.Upper, s.Lower
	energy := upper.Energy[x] + upper.Energy[x+2] + lower.Energy[x] + lower.Energy[x+2] + s.params.EdgeFloor
	scale, weight := float32(1/math.Sqrt(float64(energy))), s.params.ColourWeight
	for k := range model.Bins {
		at := k*s.stride + x
		above, below := (*[3]float32)(upper.roots[at:]), (*[3]float32)(lower.roots[at:])
		dst[k], dst[model.Bins+k] = scale*above[0], scale*above[2]
		dst[2*model.Bins+k], dst[3*model.Bins+k] = scale*below[0], scale*below[2]
		dst[4*model.Bins+k] = weight * s.Colour.roots[at]
	}
}
