package inspect

import (
	"image"
	"math"
	"slices"

	"seelatch/engine/internal/dense"
	"seelatch/engine/internal/nkda"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/shape"
	"seelatch/engine/internal/simd"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// widestPatch is how far a piece's patch reaches from its centre, in pixels at the working size.
// A composition on a coarse scale spans most of the frame, and would hide all others.
const widestPatch = 28

// paperLens looks through a pack of the paper's own method.
type paperLens struct {
	paper      *model.Paper
	recogniser *shape.Recogniser
	scene      *shape.Scene
	every      []int // all categories
}

func newPaperLens(m *model.Model) *paperLens {
	l := &paperLens{paper: m.Paper, recogniser: shape.NewRecogniser(m)}
	for c := range m.Categories {
		l.every = append(l.every, c)
	}
	return l
}

func (l *paperLens) weigh(frame *image.YCbCr) *pipeline.Evidence {
	l.scene = l.recogniser.Observe(frame)
	l.recogniser.Begin(l.scene, &l.paper.Shape)
	return l.recogniser.Evidence()
}

// examine has no use for the box: the method's classifiers know only the places that it finds for itself.
func (l *paperLens) examine(category int, _ geom.Box) view {
	r, sought := l.recogniser, l.every
	var at shape.Place
	if l.paper.Several {
		at, sought = r.Box(category), []int{category}
	} else {
		at = r.Centre(r.ContextPosterior())
	}
	r.Move(at)
	relevant := r.Relevant(sought)
	r.Score(relevant...)
	weights, bias := lead(&l.paper.Shape.Compositions, r.CompositionScores, category)
	landmarks := len(weights) / model.GridCells

	v := view{object: l.square(at)}
	for j, c := range l.scene.Candidates {
		kernels := l.scene.Row(j)
		p := piece{
			box:        l.square(shape.Place{X: float32(c.At.X), Y: float32(c.At.Y), Radius: min(c.Radius*2/3, widestPatch)}),
			coarseness: l.paper.Harris.Scales[j*len(l.paper.Harris.Scales)/len(l.scene.Candidates)],
			pixel:      c.At,
			values:     slices.Clone(kernels[:l.paper.Shape.Pairs.Dims()]),
			votes:      votes{spacing: l.paper.Kernels.Spacing / 2},
		}
		for cell := range p.votes.cells {
			p.votes.cells[cell] = bias + simd.Dot(weights[cell*landmarks:][:landmarks], kernels[:landmarks])
		}
		p.place, p.probability = centreIn(v.object, p.box), chance(r.Relevance(j, category))
		if slices.Contains(relevant, j) {
			p.relevance = chance(p.votes.logOdds(p.place))
		}
		v.pieces = append(v.pieces, p)
	}
	return v
}

// square may reach beyond the frame.
func (l *paperLens) square(p shape.Place) geom.Box {
	w, h := float32(l.scene.Size.X), float32(l.scene.Size.Y)
	return geom.Box{Left: (p.X - p.Radius) / w, Top: (p.Y - p.Radius) / h, Right: (p.X + p.Radius) / w, Bottom: (p.Y + p.Radius) / h}
}

// lead returns the score by which a class leads its rivals, each weighted by how likely the given scores make it.
func lead(bank *model.Bank, scores []float32, class int) (weights []float32, bias float32) {
	rivals := slices.Clone(scores)
	rivals[class] = -math.MaxFloat32
	dense.Softmax(rivals)
	weights, bias = slices.Clone(bank.Row(class)), bank.Biases[class]
	for c, share := range rivals {
		simd.AddScaled(weights, bank.Row(c), -share)
		bias -= share * bank.Biases[c]
	}
	return weights, bias
}

func (l *paperLens) together(category int, given, anchor, other *piece, _ place) float32 {
	features, r := make([]float32, len(given.values)), anchor.pixel.Sub(other.pixel)
	nkda.PairKernels(features, given.values, other.values, float32(r.X), float32(r.Y), &l.paper.Kernels.Pairs)
	return shape.LogOdds(nkda.Score(nil, &l.paper.Shape.Pairs, features), category)
}
