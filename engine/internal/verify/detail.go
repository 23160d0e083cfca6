package verify

import (
	"math"

	"seelatch/engine/internal/compose"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// AddDetail must follow Describe of the same box. It appends a fine bag for each cell of the box's grid, and the box's
// size and place. On a fixed camera, those two together say how large the object is.
func (d *Describer) AddDetail(fields []compose.Field, box geom.Box, mean []float32) []float32 {
	const cell = 1.0 / model.GridSide
	dims, field := len(mean), &fields[max(Level(fields, box)-2, 0)]
	rest := d.values[model.BagsSize(dims):model.DetailSize(dims)]
	for n := range model.GridCells {
		x, y := cell*float32(n%model.GridSide), cell*float32(n/model.GridSide)
		d.poolExactly(rest[:dims], field, box.Part(x, y, x+cell, y+cell), mean)
		rest = rest[dims:]
	}
	clear(rest)
	rest[0], rest[1] = float32(math.Log(float64(box.Width()))), float32(math.Log(float64(box.Height())))
	rest[2], rest[3] = box.Bottom, (box.Left+box.Right)/2
	return d.values[:model.DetailSize(dims)]
}
