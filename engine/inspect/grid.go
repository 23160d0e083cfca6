package inspect

import (
	"image"
	"slices"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/parallel"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/shape"
	"seelatch/engine/internal/verify"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// gridExplainer explains a pack that votes on a grid.
type gridExplainer struct {
	model     *model.Model
	extractor *pipeline.Extractor
	locator   *pipeline.Locator
	verifier  shape.Verifier
}

func newGridExplainer(m *model.Model) *gridExplainer {
	extractor := pipeline.NewExtractor(m, codebook.NewCache(&m.Parts, &m.Codebook), parallel.NewPool(1))
	g := &gridExplainer{model: m, extractor: extractor, locator: pipeline.NewLocator(extractor)}
	if m.Verifier != nil {
		g.verifier = shape.NewVerifier(m)
	}
	return g
}

func (g *gridExplainer) detect(frame *image.YCbCr) *pipeline.Evidence {
	g.extractor.Extract(frame)
	evidence := g.locator.Locate(g.model.Categories, &g.model.BoxRegressor)
	if v := g.model.Verifier; v != nil {
		g.verifier.Verify(evidence, g.extractor.Fields[g.model.FirstLevel:], &v.Shape)
	}
	return evidence
}

func (g *gridExplainer) decompose(category int, box geom.Box) objectView {
	fields := g.extractor.Fields[g.model.FirstLevel:]
	level := verify.Level(fields, box)
	field, template := &fields[level], &g.model.Categories[category].Template
	voteSplitter := newVoteSplitter(template.Weights, g.model.Mean, template.Bias(0, g.model.FirstLevel+level))
	v := objectView{object: box, parses: g.parses(category, box)}
	for y := range field.Grid.Y {
		for x := range field.Grid.X {
			p := composition{box: geom.FromRect(image.Rect(x, y, x+1, y+1), field.Grid).Scaled(2), values: slices.Clone(field.At(x, y))}
			p.position, p.votes = centreIn(box, p.box), voteSplitter.split(p.values)
			if p.position.inside() {
				p.probability = sigmoid(p.votes.logOdds(p.position))
				p.relevance = p.probability
			} else {
				p.probability = sigmoid(p.votes.marginal())
			}
			v.compositions = append(v.compositions, p)
		}
	}
	return v
}

// pairLogOdds follows from the vote being a sum: given the place, one composition says nothing of another.
func (*gridExplainer) pairLogOdds(_ int, _, _, other *composition, at position) float32 {
	return other.votes.logOdds(at)
}

// voteSplitter shares a template's vote out among compositions, so that a box's vote is the mean of theirs.
// Each is measured against the training photos' mean composition, which favours no cell.
type voteSplitter struct {
	weights  []float32
	mean     []float32
	baseline float32 // the vote for a box of mean compositions
}

func newVoteSplitter(weights, rootMean []float32, bias float32) voteSplitter {
	b := voteSplitter{weights: weights, baseline: bias}
	for d, root := range rootMean {
		b.mean = append(b.mean, root*root)
		for _, w := range weights[d*model.GridCells:][:model.GridCells] {
			b.baseline += w * b.mean[d]
		}
	}
	return b
}

func (b *voteSplitter) split(values []float32) votes {
	v := votes{spacing: 1.0 / model.GridSide}
	for d, value := range values {
		for cell, w := range b.weights[d*model.GridCells:][:model.GridCells] {
			v.cells[cell] += w * (value - b.mean[d])
		}
	}
	for cell := range v.cells {
		v.cells[cell] = b.baseline + model.GridCells*v.cells[cell]
	}
	return v
}

// marginal is the log odds of P(χc | g) with no place (Eq. 6): the vote for a box full of this composition.
func (v *votes) marginal() (mean float32) {
	for _, vote := range v.cells {
		mean += vote / model.GridCells
	}
	return mean
}
