package compose

import (
	"image"
	"math"
	"slices"

	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

// Context is the bag of all compositions in a frame (Eq. 9), on grids of 4×4 and 2×2, and by level.
// It also has each value's peak, which a small thing raises as much as a large one.
type Context struct {
	Values []float32 // ContextBags × Dims
	dims   int
	levels []float32 // a 4×4 grid and the peaks, for each
}

// NewContext allocates a context.
func NewContext(dims int) *Context {
	return &Context{Values: make([]float32, model.ContextBags*dims), dims: dims}
}

// Reshape makes room for a number of levels.
func (c *Context) Reshape(levels int) {
	c.levels = slices.Grow(c.levels[:0], levels*(model.GridCells+1)*c.dims)
}

func (c *Context) level(i int) (grid, peaks []float32) {
	size := (model.GridCells + 1) * c.dims
	both := c.levels[i*size : (i+1)*size]
	return both[:size-c.dims], both[size-c.dims:]
}

// Pool takes in one of a frame's fields. Different ones may be pooled at the same time.
func (c *Context) Pool(i int, field *Field, pooler *Pooler) {
	grid, peaks := c.level(i)
	pooler.Pool(grid, field, image.Rectangle{Max: field.Grid})
	clear(peaks)
	simd.Largest(peaks, field.Values[:field.Grid.X*field.Grid.Y*c.dims])
}

// Where each kind of bag starts.
const (
	quarterBags = model.GridCells
	levelBags   = quarterBags + 4
	peakBags    = levelBags + 2
)

// Gather fills the context, once all the fields are pooled.
func (c *Context) Gather(fields []Field) {
	const fine = 2 // levels
	clear(c.Values)
	var widths [2]float32
	for i := range fields {
		widths[min(i/fine, 1)] += float32(fields[i].Grid.X)
	}
	bag := func(i int) []float32 { return c.Values[i*c.dims:][:c.dims] }
	for i := range fields {
		grid, peaks := c.level(i)
		group, width := min(i/fine, 1), float32(fields[i].Grid.X)
		simd.AddScaled(c.Values[:len(grid)], grid, width/(widths[0]+widths[1]))
		for cell := range model.GridCells {
			simd.AddScaled(bag(levelBags+group), grid[cell*c.dims:][:c.dims], width/widths[group]/model.GridCells)
		}
		simd.Largest(bag(peakBags+group), peaks)
	}
	for cell := range model.GridCells {
		simd.AddScaled(bag(quarterBags+cell/(2*model.GridSide)*2+cell%model.GridSide/2), bag(cell), 1.0/4)
	}
	simd.Root(c.Values[:peakBags*c.dims])
}

// Standardise turns a context into z-scores in place, and gives each kind of bag a length of 1.
func Standardise(context []float32, z *model.ZScores) {
	z.Apply(context)
	dims, from := len(z.Mean)/model.ContextBags, 0
	for _, to := range [...]int{quarterBags, levelBags, peakBags, peakBags + 1, model.ContextBags} {
		kind := context[from*dims : to*dims]
		simd.AddScaled(kind, kind, float32(1/math.Sqrt(float64(simd.Dot(kind, kind))+1))-1)
		from = to
	}
}
