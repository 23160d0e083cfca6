package pyramid

import (
	"image"

	"seelatch/engine/internal/simd"
)

// noise is how far the mean of a cell may stray in Y, Cb and Cr before the cell counts as changed.
var noise = [3]int{6, 4, 4}

// Watch finds where frames change. It compares each cell with how it looked when it last
// counted as changed, not with the frame before, so that slow drift is caught too.
type Watch struct {
	luma    Plane // the mean of each cell
	shrink  *Resizer
	known   [3][]byte
	started bool
	changed []image.Rectangle
}

// NewWatch allocates for finest levels with the given grid.
func NewWatch(grid image.Point) *Watch {
	cells := grid.Mul(Step / simd.CellSide)
	w := &Watch{
		luma:   Plane{make([]byte, cells.X*cells.Y), cells.X, cells},
		shrink: NewResizer(grid.Mul(Step), cells), changed: make([]image.Rectangle, 0, grid.Y),
	}
	for c := range w.known {
		w.known[c] = make([]byte, cells.X*cells.Y)
	}
	return w
}

// Changes returns areas of compositions, from top to bottom, that cover all the changed cells.
// The caller has to compute them again. They hold until the next call.
func (w *Watch) Changes(level *Level) []image.Rectangle {
	// Areas this close would overlap once their reach is added.
	const gap = 4
	w.shrink.Resize(w.luma, level.Channels[0].Plane)
	planes := [3]Plane{w.luma, level.Channels[1].Plane, level.Channels[2].Plane}
	w.changed = w.changed[:0]
	for y := range w.luma.Size.Y {
		left, right := w.changedSpan(&planes, y)
		if left >= right {
			continue
		}
		for c, plane := range planes {
			copy(w.known[c][y*w.luma.Stride+left:], plane.Row(y)[left:right])
		}
		area := image.Rect(left/2, y/2, (right+1)/2, y/2+1)
		if last := len(w.changed) - 1; last >= 0 && area.Min.Y < w.changed[last].Max.Y+gap {
			w.changed[last] = w.changed[last].Union(area)
		} else {
			w.changed = append(w.changed, area)
		}
	}
	w.started = true
	return w.changed
}

// changedSpan returns a row's cells from the first changed one to the last.
func (w *Watch) changedSpan(planes *[3]Plane, y int) (left, right int) {
	width := w.luma.Size.X
	if !w.started {
		return 0, width
	}
	left = width
	for c := range planes {
		now, known, limit := planes[c].Row(y), w.known[c][y*width:][:width], noise[c]
		same := func(x int) bool { return uint(int(now[x])-int(known[x])+limit) <= uint(2*limit) }
		for x := range left {
			if !same(x) {
				left, right = x, max(right, x+1)
				break
			}
		}
		for x := width - 1; x >= max(right, left); x-- {
			if !same(x) {
				right = x + 1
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
