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

// explainer runs a pack's method, and gives each composition's part in the result.
type explainer interface {
	// detect scores a frame as a Detector does. The evidence is valid until the next call.
	detect(frame *image.YCbCr) *pipeline.Evidence
	// decompose gives the votes of each composition of the last frame, for a category in about the given box.
	decompose(category int, box geom.Box) objectView
	// pairLogOdds is the log odds of P(c | g, g′, r) in Eq. 25, up to a constant. The given composition
	// stands where the anchor does in other's photo, which puts other at a place in the object.
	pairLogOdds(category int, given, anchor, other *composition, at position) float32
}

func newExplainer(m *model.Model) explainer {
	if m.Paper != nil {
		return newPaperExplainer(m)
	}
	return newGridExplainer(m)
}

// objectView is a frame's compositions, with positions relative to one object.
type objectView struct {
	object       geom.Box
	compositions []composition
	parses       []parseTree // of a hierarchy
}

// position is in fractions of an object's box.
type position struct{ x, y float32 }

func (p position) plus(o position) position  { return position{p.x + o.x, p.y + o.y} }
func (p position) minus(o position) position { return position{p.x - o.x, p.y - o.y} }

// within reports whether both coordinates are at most reach from those of another place.
func (p position) within(reach float32, o position) bool {
	d := p.minus(o)
	return max(d.x, -d.x, d.y, -d.y) <= reach
}

var middle = position{0.5, 0.5}

func (p position) inside() bool { return p.within(0.5, middle) }

func centreIn(object, box geom.Box) position {
	return position{((box.Left+box.Right)/2 - object.Left) / object.Width(), ((box.Top+box.Bottom)/2 - object.Top) / object.Height()}
}

// composition is a group of local parts, with its votes for one category.
type composition struct {
	box      geom.Box    // the patch of the photo that stands for it
	pixel    image.Point // its centre at the working size, where pairs need it
	position position
	values   []float32 // its feature vector
	votes    votes
	// probability is P(χc | g, s), as in Fig. 16. relevance is 0 unless the composition counts towards the score (Eq. 26).
	probability, relevance float32
	// octave is how often the frame was halved for it. Each halving spreads its weight over four times the area.
	octave int
}

// votes are a composition's log odds for a category, were it in each cell of the soft grid.
type votes struct {
	cells   [model.GridCells]float32
	spacing float32 // between cells, in shares of the object's box
}

// logOdds is that of P(c | g, s) at a place, between the four nearest cells.
func (v *votes) logOdds(at position) float32 {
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

func sigmoid(logOdds float32) float32 { return float32(fit.Sigmoid(float64(logOdds))) }

func squareDistance(a, b []float32) (sum float32) {
	for i := range a {
		sum += (a[i] - b[i]) * (a[i] - b[i])
	}
	return sum
}
