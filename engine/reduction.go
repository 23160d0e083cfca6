package engine

import (
	"image"

	"seelatch/engine/internal/pyramid"
)

// Reduction returns how many times smaller a frame of some size may be made before Detect, by averaging squares of
// pixels, with no loss: Detect would begin by doing the same. It is a power of two that divides both sides.
func (d *Detector) Reduction(frame image.Point) int {
	if d.model.Paper != nil || min(frame.X, frame.Y) < smallestFrame {
		return 1
	}
	grid := pyramid.Grid(d.model.View(frame).Size(), d.model.Size)
	factor := 1
	for next := 2; (frame.X|frame.Y)%next == 0; next *= 2 {
		// A crop's edges are rounded, which could tip the grid.
		view := d.model.View(frame.Div(next)).Size()
		if view.X < grid.X*pyramid.Step || view.Y < grid.Y*pyramid.Step || pyramid.Grid(view, d.model.Size) != grid {
			break
		}
		factor = next
	}
	return factor
}
