package pyramid

import "image"

// noise is how far the mean of a block may stray in Y, Cb and Cr before the block counts as changed.
var noise = [channels]int{6, 4, 4}

// ChangeDetector finds where frames change, in blocks of Step×Step pixels: one for each composition. It compares a block with
// how it looked when it last counted as changed, not with the frame before, so that slow drift is caught too.
type ChangeDetector struct {
	grid       image.Point
	shrink     [channels]*Resizer
	now, known [channels]Plane
	started    bool
	changed    []image.Rectangle
}

// NewChangeDetector allocates for finest levels like this one.
func NewChangeDetector(level *Level) *ChangeDetector {
	w := &ChangeDetector{grid: level.Grid, changed: make([]image.Rectangle, 0, level.Grid.Y)}
	plane := func() Plane { return Plane{make([]byte, w.grid.X*w.grid.Y), w.grid.X, w.grid} }
	for c := range channels {
		w.shrink[c], w.now[c], w.known[c] = NewResizer(level.Channels[c].Size, w.grid), plane(), plane()
	}
	return w
}

// Changes returns areas of compositions, from top to bottom, that cover all the changed blocks.
// The caller has to compute them again. They hold until the next call.
func (w *ChangeDetector) Changes(level *Level) []image.Rectangle {
	// Areas this close would overlap once their reach is added.
	const gap = 4
	for c := range channels {
		w.shrink[c].Resize(w.now[c], level.Channels[c].Plane)
	}
	w.changed = w.changed[:0]
	for y := range w.grid.Y {
		left, right := w.changedSpan(y)
		if left >= right {
			continue
		}
		area := image.Rect(left, y, right, y+1)
		if last := len(w.changed) - 1; last >= 0 && y < w.changed[last].Max.Y+gap {
			w.changed[last] = w.changed[last].Union(area)
		} else {
			w.changed = append(w.changed, area)
		}
	}
	for _, area := range w.changed {
		for i := range channels * area.Dy() {
			c, y := i%channels, area.Min.Y+i/channels
			copy(w.known[c].Row(y)[area.Min.X:area.Max.X], w.now[c].Row(y)[area.Min.X:])
		}
	}
	w.started = true
	return w.changed
}

// changedSpan returns a row's blocks from the first changed one to the last.
func (w *ChangeDetector) changedSpan(y int) (left, right int) {
	if !w.started {
		return 0, w.grid.X
	}
	left = w.grid.X
	for c, limit := range noise {
		known := w.known[c].Row(y)
		for x, now := range w.now[c].Row(y) {
			if uint(int(now)-int(known[x])+limit) > uint(2*limit) {
				left, right = min(left, x), max(right, x+1)
			}
		}
	}
	return left, right
}

// Reach returns the compositions of a level that depend on an area of the finest level.
func Reach(area image.Rectangle, finest, grid image.Point) image.Rectangle {
	// A composition sees one step beyond its own, and each scaling and the gradient a pixel or two more.
	low := func(at, from, to int) int { return (2*at*to+3*from)/(2*from) - 3 }
	high := func(at, from, to int) int { return (2*at*to+3*from-1)/(2*from) + 1 }
	return image.Rect(
		low(area.Min.X, finest.X, grid.X), low(area.Min.Y, finest.Y, grid.Y),
		high(area.Max.X, finest.X, grid.X), high(area.Max.Y, finest.Y, grid.Y),
	).Intersect(image.Rectangle{Max: grid})
}
