// Package features learns the words and the whitening that all categories share.
package features

import (
	"image"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/parallel"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/learn/internal/job"
	"seelatch/internal/model"
)

// Space is a model that is learned far enough to describe photos, and a pipeline of it for each worker.
// Its model never changes: With makes the space of a later one.
type Space struct {
	Model     model.Model
	Whitener  *fit.GridWhitener
	Pipelines []Pipeline

	cache *codebook.Cache
}

// Pipeline is stages 1 to 6 for one worker.
type Pipeline struct {
	*pipeline.Extractor
	*pipeline.Locator
}

// With returns the space of a model that has the same words.
func (s *Space) With(j *job.Job, m model.Model) *Space {
	next := &Space{Model: m, Whitener: s.Whitener, cache: s.cache}
	next.Pipelines = job.PerWorker(j, func() Pipeline {
		extractor := pipeline.NewExtractor(&next.Model, s.cache, parallel.NewPool(1))
		return Pipeline{extractor, pipeline.NewLocator(extractor)}
	})
	return next
}

// Whitened is the whitened grid of compositions under a window in a pipeline's last picture, and then some zeros.
func (s *Space) Whitened(p Pipeline, level int, window image.Rectangle, zeros int) []float32 {
	pooled, whitened := make([]float32, model.GridCells*s.Model.Dims()), make([]float32, s.Whitener.Size+zeros)
	p.Pooler.Pool(pooled, &p.Fields[level], window)
	s.Whitener.Apply(whitened[:s.Whitener.Size], pooled)
	return whitened
}

// VoteWeights turns weights for whitened features into those of a vote, and the bias that goes with them.
func (s *Space) VoteWeights(whitened []float32) (weights []float32, bias float32) {
	cells, bias := s.Whitener.Fold(whitened)
	dims, weights := s.Model.Dims(), make([]float32, len(cells))
	for i, w := range cells {
		weights[i%dims*model.GridCells+i/dims] = w
	}
	return weights, bias
}
