package engine

import (
	"image"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/parallel"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/shape"
	"seelatch/engine/internal/upright"
	"seelatch/internal/model"
)

// scorer is stages 1 to 6: those of the grid, or the paper's own.
type scorer interface {
	// ScoreFrame looks at a frame that is not empty. The evidence holds until the next call.
	// It is nil if the frame is the last one over again.
	ScoreFrame(frame *image.YCbCr) *pipeline.Evidence
}

// decider is stage 7, for the candidates of the scorer's last frame.
type decider func([]pipeline.Candidate) []pipeline.Candidate

func newStages(m *model.Model, opt Options) (scorer, decider) {
	decide := func(candidates []pipeline.Candidate) []pipeline.Candidate { return pipeline.Decide(candidates, m) }
	if m.Paper != nil {
		return shape.NewRecogniser(m), decide
	}
	workers := parallel.NewPool(opt.Threads)
	extractor := pipeline.NewExtractor(m, codebook.NewCache(&m.Parts, &m.Codebook), workers)
	g := &grid{model: m, reuse: !opt.NoReuse, extractor: extractor, locator: pipeline.NewLocator(extractor)}
	if m.Verifier != nil {
		g.verifier = shape.NewVerifier(m)
	}
	if m.Upright == nil {
		return g, decide
	}
	refiner := upright.NewRefiner(m, workers)
	return g, func(candidates []pipeline.Candidate) []pipeline.Candidate {
		return refiner.Refine(decide(candidates), extractor.Picture())
	}
}

type grid struct {
	model     *model.Model
	extractor *pipeline.Extractor
	locator   *pipeline.Locator
	reuse     bool
	verifier  shape.Verifier
}

func (g *grid) ScoreFrame(frame *image.YCbCr) *pipeline.Evidence {
	if !g.reuse {
		g.extractor.Extract(frame)
	} else if !g.extractor.Update(frame) {
		return nil
	}
	evidence := g.locator.Locate(g.model.Categories, &g.model.BoxRegressor)
	if v := g.model.Verifier; v != nil {
		g.verifier.Verify(evidence, g.extractor.Fields[g.model.FirstLevel:], &v.Shape)
	}
	return evidence
}
