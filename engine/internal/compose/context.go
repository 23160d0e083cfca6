package compose

import (
	"image"

	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

// Context is the bag of all compositions in a frame (Eq. 9), on grids of 4×4, 2×2 and 1×1.
type Context struct {
	Values []float32 // ContextBags × Dims
	level  []float32
}

// NewContext allocates a context.
func NewContext(dims int) *Context {
	return &Context{make([]float32, model.ContextBags*dims), make([]float32, model.GridCells*dims)}
}

// Gather fills the context from a frame's fields.
func (c *Context) Gather(fields []Field, pooler *Pooler) {
	clear(c.Values)
	var total float32
	for i := range fields {
		total += float32(fields[i].Grid.X)
	}
	for i := range fields {
		pooler.Pool(c.level, &fields[i], image.Rectangle{Max: fields[i].Grid})
		simd.AddScaled(c.Values[:len(c.level)], c.level, float32(fields[i].Grid.X)/total)
	}
	dims := len(c.level) / model.GridCells
	bag := func(i int) []float32 { return c.Values[i*dims:][:dims] }
	for cell := range model.GridCells {
		quarter := cell/(2*model.GridSide)*2 + cell%model.GridSide/2
		simd.AddScaled(bag(model.GridCells+quarter), bag(cell), 1.0/4)
		simd.AddScaled(bag(model.ContextBags-1), bag(cell), 1.0/model.GridCells)
	}
	simd.Root(c.Values)
}
