package compose

import (
	"image"
	"slices"

	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

// Context is the bag of all compositions in a frame (Eq. 9), on grids of 4×4, 2×2 and 1×1.
type Context struct {
	Values []float32 // ContextBags × Dims
	dims   int
	levels []float32 // a 4×4 grid for each
}

// NewContext allocates a context.
func NewContext(dims int) *Context {
	return &Context{Values: make([]float32, model.ContextBags*dims), dims: dims}
}

// Reshape makes room for a number of levels.
func (c *Context) Reshape(levels int) {
	c.levels = slices.Grow(c.levels[:0], levels*model.GridCells*c.dims)
}

func (c *Context) level(i int) []float32 {
	return c.levels[i*model.GridCells*c.dims : (i+1)*model.GridCells*c.dims]
}

// Pool takes in one of a frame's fields. Different ones may be pooled at the same time.
func (c *Context) Pool(i int, field *Field, pooler *Pooler) {
	pooler.Pool(c.level(i), field, image.Rectangle{Max: field.Grid})
}

// Gather fills the context, once all the fields are pooled.
func (c *Context) Gather(fields []Field) {
	clear(c.Values)
	var total float32
	for i := range fields {
		total += float32(fields[i].Grid.X)
	}
	for i := range fields {
		simd.AddScaled(c.Values[:model.GridCells*c.dims], c.level(i), float32(fields[i].Grid.X)/total)
	}
	bag := func(i int) []float32 { return c.Values[i*c.dims:][:c.dims] }
	for cell := range model.GridCells {
		quarter := cell/(2*model.GridSide)*2 + cell%model.GridSide/2
		simd.AddScaled(bag(model.GridCells+quarter), bag(cell), 1.0/4)
		simd.AddScaled(bag(model.ContextBags-1), bag(cell), 1.0/model.GridCells)
	}
	simd.Root(c.Values)
}
