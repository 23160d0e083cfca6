package inspect

import (
	"image"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/pipeline"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// smallestPhoto is the side, in pixels, below which a photo shows nothing.
const smallestPhoto = 8

// lens is a pack's method, opened so that single compositions can be seen.
type lens interface {
	// weigh is the Detector's own look at a frame. The evidence holds until the next call.
	weigh(frame *image.YCbCr) *pipeline.Evidence
	// examine says what each composition of the last frame means for a category in about the given box.
	examine(category int, box geom.Box) view
	// together is the log odds of P(c | g, g′, r) in Eq. 25, up to a constant. The given composition
	// stands where the anchor does in other's photo, which puts other at a place in the object.
	together(category int, given, anchor, other *piece, at place) float32
}

func newLens(m *model.Model) lens {
	if m.Paper != nil {
		return newPaperLens(m)
	}
	return newGridLens(m)
}

// view is a frame's compositions, seen from one object.
type view struct {
	object geom.Box
	pieces []piece
	parses []parseTree // of a hierarchy
}

// place is a position in shares of an object's box.
type place struct{ x, y float32 }

func (p place) plus(o place) place  { return place{p.x + o.x, p.y + o.y} }
func (p place) minus(o place) place { return place{p.x - o.x, p.y - o.y} }

// within reports whether both coordinates are at most reach from those of another place.
func (p place) within(reach float32, o place) bool {
	d := p.minus(o)
	return max(d.x, -d.x, d.y, -d.y) <= reach
}

var middle = place{0.5, 0.5}

func (p place) inside() bool { return p.within(0.5, middle) }

func centreIn(object, box geom.Box) place {
	return place{((box.Left+box.Right)/2 - object.Left) / object.Width(), ((box.Top+box.Bottom)/2 - object.Top) / object.Height()}
}

// piece is one composition.
type piece struct {
	box    geom.Box    // the patch of the photo that stands for it
	pixel  image.Point // its centre at the working size, where pairs need it
	place  place
	values []float32 // alike pieces have near values
	votes  votes
	// probability is P(χc | g, s), as in Fig. 16. relevance is 0 unless the piece has a say in the score (Eq. 26).
	probability, relevance float32
	// coarseness is how often the frame was halved for it. Each halving spreads its say over four times the area.
	coarseness int
}

// votes are a composition's log odds for a category, were it in each cell of the soft grid.
type votes struct {
	cells   [model.GridCells]float32
	spacing float32 // between cells, in shares of the object's box
}

// logOdds is that of P(c | g, s) at a place, between the four nearest cells.
func (v *votes) logOdds(at place) float32 {
	split := func(share float32) (int, float32) {
		cell := min(max((share-0.5)/v.spacing+(model.GridSide-1)/2.0, 0), model.GridSide-1)
		first := min(int(cell), model.GridSide-2)
		return first, cell - float32(first)
	}
	column, right := split(at.x)
	row, down := split(at.y)
	across := func(cells []float32) float32 { return cells[column]*(1-right) + cells[column+1]*right }
	return across(v.cells[row*model.GridSide:])*(1-down) + across(v.cells[(row+1)*model.GridSide:])*down
}

func chance(logOdds float32) float32 { return float32(fit.Sigmoid(float64(logOdds))) }

func squareDistance(a, b []float32) (sum float32) {
	for i := range a {
		sum += (a[i] - b[i]) * (a[i] - b[i])
	}
	return sum
}
