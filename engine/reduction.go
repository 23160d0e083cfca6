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
	view := d.model.View(frame).Size()
	working := pyramid.Grid(view, d.model.Size).Mul(pyramid.Step)
	factor := 1
	for next := 2; (frame.X|frame.Y)%next == 0 && view.X >= next*working.X && view.Y >= next*working.Y; next *= 2 {
		factor = next
	}
	return factor
}
