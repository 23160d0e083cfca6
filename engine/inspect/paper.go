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

// widestPatch is how far a composition's patch reaches from its centre, in pixels at the working size.
// A composition on a coarse scale spans most of the frame, and would hide all others.
const widestPatch = 28

// paperExplainer explains a pack of the paper preset.
type paperExplainer struct {
	paper      *model.Paper
	recogniser *shape.Recogniser
	scene      *shape.Scene
	categories []int // all categories
}

func newPaperExplainer(m *model.Model) *paperExplainer {
	e := &paperExplainer{paper: m.Paper, recogniser: shape.NewRecogniser(m)}
	for c := range m.Categories {
		e.categories = append(e.categories, c)
	}
	return e
}

func (e *paperExplainer) detect(frame *image.YCbCr) *pipeline.Evidence {
	e.scene = e.recogniser.Observe(frame)
	e.recogniser.Begin(e.scene, &e.paper.Shape)
	return e.recogniser.Evidence()
}

// decompose ignores the box, since the method's classifiers are trained only on the locations that it estimates itself.
func (e *paperExplainer) decompose(category int, _ geom.Box) objectView {
	r, sought := e.recogniser, e.categories
	var at shape.Place
	if e.paper.Several {
		at, sought = r.Box(category), []int{category}
	} else {
		at = r.Centre(r.ContextPosterior())
	}
	r.Move(at)
	relevant := r.Relevant(sought)
	r.Score(relevant...)
	weights, bias := margin(&e.paper.Shape.Compositions, r.CompositionScores, category)
	landmarks := len(weights) / model.GridCells

	v := objectView{object: e.square(at)}
	for j, c := range e.scene.Candidates {
		kernels := e.scene.Row(j)
		p := composition{
			box:    e.square(shape.Place{X: float32(c.At.X), Y: float32(c.At.Y), Radius: min(c.Radius*2/3, widestPatch)}),
			octave: e.paper.Harris.Scales[j*len(e.paper.Harris.Scales)/len(e.scene.Candidates)],
			pixel:  c.At,
			values: slices.Clone(kernels[:e.paper.Shape.Pairs.Dims()]),
			votes:  votes{spacing: e.paper.Kernels.Spacing / 2},
		}
		for cell := range p.votes.cells {
			p.votes.cells[cell] = bias + simd.Dot(weights[cell*landmarks:][:landmarks], kernels[:landmarks])
		}
		p.position, p.probability = centreIn(v.object, p.box), sigmoid(r.Relevance(j, category))
		if slices.Contains(relevant, j) {
			p.relevance = sigmoid(p.votes.logOdds(p.position))
		}
		v.compositions = append(v.compositions, p)
	}
	return v
}

// square may reach beyond the frame.
func (e *paperExplainer) square(p shape.Place) geom.Box {
	w, h := float32(e.scene.Size.X), float32(e.scene.Size.Y)
	return geom.Box{Left: (p.X - p.Radius) / w, Top: (p.Y - p.Radius) / h, Right: (p.X + p.Radius) / w, Bottom: (p.Y + p.Radius) / h}
}

// margin returns the linear function that is a class's score less the other classes', weighted by the softmax of their scores.
func margin(bank *model.Bank, scores []float32, class int) (weights []float32, bias float32) {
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

func (e *paperExplainer) pairLogOdds(category int, given, anchor, other *composition, _ position) float32 {
	features, r := make([]float32, len(given.values)), anchor.pixel.Sub(other.pixel)
	nkda.PairKernels(features, given.values, other.values, float32(r.X), float32(r.Y), &e.paper.Kernels.Pairs)
	return shape.LogOdds(nkda.Score(nil, &e.paper.Shape.Pairs, features), category)
}
