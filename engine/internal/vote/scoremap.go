// Package vote is stage 5: compositions vote for boxes by their place in them (Eq. 16 at every position).
package vote

import (
	"image"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/simd"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// overhang is how many compositions a window may reach beyond the frame.
const overhang = 1

// Positions is the area in which a window's top left corner can lie. It is empty if the window is too large.
func Positions(window *model.Window, grid image.Point) image.Rectangle {
	return image.Rectangle{
		Min: image.Pt(-overhang, -overhang),
		Max: image.Pt(grid.X+overhang-window.Width+1, grid.Y+overhang-window.Height+1),
	}
}

// Place is one window at one position of one level.
type Place struct {
	Level, Window int
	At            image.Point
}

// Rect returns the compositions under a window whose top left corner is at a position.
func Rect(window *model.Window, at image.Point) image.Rectangle {
	return image.Rectangle{Min: at, Max: at.Add(image.Pt(window.Width, window.Height))}
}

// Box returns the part of the frame under a window.
func Box(window *model.Window, at, grid image.Point) geom.Box {
	return geom.FromRect(Rect(window, at).Intersect(image.Rectangle{Max: grid}), grid)
}

// Tried reports whether the window is scored on a level.
func Tried(window *model.Window, level int, grid image.Point) bool {
	return window.FirstLevel <= level && level <= window.LastLevel && !Positions(window, grid).Empty()
}

// scoreMap holds one category's votes and window scores on one level. All its planes have one layout,
// with the overhang round the field, so that a window sum is a filter along a flat array.
type scoreMap struct {
	level         int
	grid          image.Point
	stride, plane int
	votes         []float32 // a plane for each grid cell
	scores        []float32 // a plane for each window, by its top left corner, without the bias
	peaks         []Hit
}

func layout(grid image.Point) (stride, plane int) {
	stride = wholeBlocks(grid.X) + 2*overhang
	return stride, simd.Pad(stride*(grid.Y+2*overhang)) + simd.Lanes
}

func newScoreMap(level int, grid image.Point) scoreMap {
	s := scoreMap{level: level, grid: grid}
	s.stride, s.plane = layout(grid)
	s.scores = make([]float32, model.MaxWindows*s.plane)
	s.peaks = make([]Hit, 0, (grid.X+2*overhang+1)*(grid.Y+2*overhang+1)/4)
	return s
}

func wholeBlocks(n int) int { return (n + simd.RowBlock - 1) &^ (simd.RowBlock - 1) }

func (s *scoreMap) index(at image.Point) int { return (at.Y+overhang)*s.stride + at.X + overhang }

// project computes the vote of each composition in an area for each grid cell.
func (s *scoreMap) project(template *model.Template, field *compose.Field, area image.Rectangle) {
	left := area.Min.X &^ (simd.RowBlock - 1)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		simd.Project(s.votes[s.index(image.Pt(left, y)):], s.plane,
			field.Values[(y*s.grid.X+left)*field.Dims:], template.Weights, wholeBlocks(area.Max.X-left))
	}
}

// fillOverhang repeats the votes at the edge, as compose.Pooler repeats the compositions.
func (s *scoreMap) fillOverhang() {
	width, stride, last := s.grid.X, s.stride, s.grid.Y*s.stride
	for cell := range model.GridCells {
		plane := s.votes[cell*s.plane:][:last+2*stride]
		for row := stride; row <= last; row += stride {
			plane[row], plane[row+width+1] = plane[row+1], plane[row+width]
		}
		copy(plane[:stride], plane[stride:])
		copy(plane[last+stride:], plane[last:])
	}
}

// sum scores every window, first down the columns and then across. Windows of one height share the first step.
func (s *scoreMap) sum(template *model.Template, scratch *Scratch) {
	height := 0
	for w := range template.Windows {
		window := &template.Windows[w]
		if !Tried(window, s.level, s.grid) {
			continue
		}
		length := simd.Pad(Positions(window, s.grid).Dy() * s.stride)
		if window.Height != height {
			height = window.Height
			taps := scratch.taps(height, model.GridSide*s.plane, s.stride)
			for column := range model.GridSide {
				simd.Mix(scratch.columns[column*s.plane:][:length], s.votes[column*s.plane:], taps)
			}
		}
		simd.Mix(s.scores[w*s.plane:][:length], scratch.columns, scratch.taps(window.Width, s.plane, 1))
	}
}

// findPeaks lists the centres at which the best window beats the best windows of all neighbouring centres.
func (s *scoreMap) findPeaks(template *model.Template, scratch *Scratch) {
	best, which := scratch.best[:s.plane+2*s.stride], scratch.which[:s.plane+2*s.stride]
	for i := range best {
		best[i] = noScore
	}
	for w := range template.Windows {
		window := &template.Windows[w]
		if !Tried(window, s.level, s.grid) {
			continue
		}
		size, centre, bias := Positions(window, s.grid).Size(), window.Height/2*s.stride+window.Width/2, template.Bias(w, s.level)
		for y := range size.Y {
			scores := s.scores[w*s.plane+y*s.stride:][:size.X]
			top, winner := best[y*s.stride+centre:][:len(scores)], which[y*s.stride+centre:][:len(scores)]
			for x, score := range scores {
				if score+bias > top[x] {
					top[x], winner[x] = score+bias, uint8(w)
				}
			}
		}
	}
	s.peaks = s.peaks[:0]
	for i := s.stride + 1; i < s.plane; i++ {
		score := best[i]
		if score <= best[i-1] || score < best[i+1] {
			continue
		}
		above, below := (*[3]float32)(best[i-s.stride-1:]), (*[3]float32)(best[i+s.stride-1:])
		if score > max(above[0], above[1], above[2]) && score >= max(below[0], below[1], below[2]) {
			window := &template.Windows[which[i]]
			at := image.Pt(i%s.stride-window.Width/2-overhang, i/s.stride-window.Height/2-overhang)
			s.peaks = append(s.peaks, Hit{Place{s.level, int(which[i]), at}, Box(window, at, s.grid), score})
		}
	}
}

const noScore = -1e30

// Scratch is one goroutine's working space.
type Scratch struct {
	axes    [model.MaxWindowSide + 1]compose.Axis
	placed  []simd.Tap
	columns []float32
	best    []float32
	which   []uint8
}

// NewScratch allocates for levels up to the given grid.
func NewScratch(grid image.Point) *Scratch {
	stride, plane := layout(grid)
	room := plane + 2*stride
	s := &Scratch{
		placed:  make([]simd.Tap, 0, 2*model.MaxWindowSide),
		columns: make([]float32, model.GridSide*plane+model.MaxWindowSide),
		best:    make([]float32, room), which: make([]uint8, room),
	}
	for length := model.MinWindowSide; length <= model.MaxWindowSide; length++ {
		s.axes[length] = compose.NewAxis(length)
	}
	return s
}

func (s *Scratch) taps(length, cellStride, step int) []simd.Tap {
	placed := s.placed[:0]
	for cell, taps := range s.axes[length] {
		for _, tap := range taps {
			placed = append(placed, simd.Tap{Offset: int32(cell*cellStride) + tap.Offset*int32(step), Weight: tap.Weight})
		}
	}
	return placed
}
