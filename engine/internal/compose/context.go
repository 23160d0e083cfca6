package compose

import (
	"image"
	"math"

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
	weight := func(f *Field) float32 { return float32(math.Pow(float64(f.Grid.X), LevelPower)) }
	for i := range fields {
		total += weight(&fields[i])
	}
	for i := range fields {
		pooler.Pool(c.level, &fields[i], image.Rectangle{Max: fields[i].Grid})
		simd.AddScaled(c.Values[:len(c.level)], c.level, weight(&fields[i])/total)
	}
	dims := len(c.level) / model.GridCells
	bag := func(i int) []float32 { return c.Values[i*dims:][:dims] }
	for cell := range model.GridCells {
		quarter := cell/(2*model.GridSide)*2 + cell%model.GridSide/2
		simd.AddScaled(bag(model.GridCells+quarter), bag(cell), 1.0/4)
		simd.AddScaled(bag(model.ContextBags-1), bag(cell), 1.0/model.GridCells)
	}
	if RootContext {
		simd.Root(c.Values)
	}
	if NormContext {
		for i := range model.ContextBags {
			for _, b := range [][]float32{bag(i)[:dims-40], bag(i)[dims-40:]} {
				simd.AddScaled(b, b, float32(1/math.Sqrt(float64(simd.Dot(b, b))+1e-6))-1)
			}
			simd.AddScaled(bag(i)[dims-40:], bag(i)[dims-40:], Appended-1)
		}
	}
}

var RootContext = true
var LevelPower = 1.0
var NormContext = false
var Appended = float32(1)
var AppendedColour = float32(1)
