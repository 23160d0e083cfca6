// Package pipeline joins the stages. Training and detection both run it.
package pipeline

import (
	"image"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/crew"
	"seelatch/engine/internal/pyramid"
	"seelatch/internal/model"
)

// Extractor turns frames into compositions: stages 1 to 4.
type Extractor struct {
	Grids  []image.Point   // of every level
	Fields []compose.Field // by level; those before the model's first stay empty
	Pooler *compose.Pooler

	model       *model.Model
	cache       *codebook.Cache
	crew        *crew.Crew
	pyramid     *pyramid.Pyramid
	composers   []*compose.Composer // one for each worker
	context     *compose.Context
	bands       []band
	composeBand func(worker, index int)
}

// band is an area of one level: one task.
type band struct {
	level int
	area  image.Rectangle
}

// NewExtractor needs only the model's size, first level, parts and codebook.
func NewExtractor(m *model.Model, cache *codebook.Cache, workers *crew.Crew) *Extractor {
	side := m.Size/pyramid.Step + 1
	e := &Extractor{
		model: m, cache: cache, crew: workers, context: compose.NewContext(m.Dims()),
		Pooler: compose.NewPooler(m.Dims(), max(side, model.MaxWindowSide)),
	}
	for range workers.Size() {
		e.composers = append(e.composers, compose.NewComposer(&m.Parts, cache, side))
	}
	e.composeBand = func(worker, index int) {
		b := e.bands[index]
		e.composers[worker].Compose(&e.Fields[b.level], &e.pyramid.Levels[b.level], b.area)
	}
	return e
}

// Extract fills the fields from a frame that is not empty.
func (e *Extractor) Extract(frame *image.YCbCr) {
	if e.pyramid == nil || !e.pyramid.Fits(frame) {
		e.allocate(frame)
	}
	e.pyramid.Build(frame)
	e.crew.Run(len(e.bands), e.composeBand)
}

func (e *Extractor) allocate(frame *image.YCbCr) {
	e.pyramid = pyramid.New(frame, e.model.Size)
	e.Grids = pyramid.Grids(e.pyramid.Levels[0].Grid)
	old := e.Fields
	e.Fields, e.bands = make([]compose.Field, len(e.Grids)), nil
	for level := e.model.FirstLevel; level < len(e.Grids); level++ {
		grid := e.Grids[level]
		if level < len(old) {
			e.Fields[level] = old[level] // photos of many sizes would otherwise make megabytes of garbage each
		}
		e.Fields[level].Reshape(grid, e.model.Dims())
		pieces := 1
		if level == e.model.FirstLevel {
			pieces = min((e.crew.Size()+1)/2, grid.Y) // this level is half of the work
		}
		for i := range pieces {
			e.bands = append(e.bands, band{level, image.Rect(0, i*grid.Y/pieces, grid.X, (i+1)*grid.Y/pieces)})
		}
	}
}

// Context returns the last frame's context, which holds until the next call.
func (e *Extractor) Context() []float32 {
	e.context.Gather(e.Fields[e.model.FirstLevel:], e.Pooler)
	return e.context.Values
}
