// Package engine finds what a pack was taught in camera frames and photos. It does no I/O.
package engine

import (
	"image"
	"math"

	"seelatch/engine/internal/pyramid"
	"seelatch/internal/model"
	"seelatch/modelpack"
)

// Options say how a Detector spends its time.
type Options struct {
	// Threads is how many goroutines share a frame; 0 means 1. The result is the same for any number.
	Threads int
	// NoReuse carries nothing over from one frame to the next. Otherwise only what has changed by
	// more than sensor noise is computed again, which suits a camera but not unrelated photos.
	NoReuse bool
}

// Detector finds a pack's categories. It is for one goroutine at a time.
type Detector struct {
	model   *model.Model
	scorer  scorer
	decide  decider
	nothing []float64 // a score of 0 for each category
	result  Result
	view    image.YCbCr // of the frame, while it is read
}

// New prepares a detector. Any number of detectors may share a pack.
func New(pack *modelpack.Pack, opt Options) *Detector {
	m := model.Sealed(*pack).Open()
	boxes := min(len(m.Categories), m.Search.Voted) * m.Search.Boxes
	scorer, decide := newStages(m, opt)
	return &Detector{model: m, scorer: scorer, decide: decide, nothing: make([]float64, len(m.Categories)), result: Result{
		Scores: make([]float64, len(m.Categories)), Detections: make([]Detection, 0, boxes), Candidates: make([]Detection, 0, boxes),
	}}
}

// Detect looks at one full-range frame of any size, within the pack's crop. It allocates only when the size changes.
func (d *Detector) Detect(frame *image.YCbCr) Result {
	r := &d.result
	view := d.model.View(frame.Rect.Size())
	size := view.Size()
	if min(size.X, size.Y) < smallestFrame {
		return Result{Scores: d.nothing}
	}
	d.view = pyramid.Crop(frame, view)
	evidence := d.scorer.ScoreFrame(&d.view)
	d.view = image.YCbCr{}
	if evidence == nil {
		return *r
	}
	r.Detections, r.Candidates = r.Detections[:0], r.Candidates[:0]
	r.Unfamiliar, r.Truncated = evidence.Frame[0][model.Novelty] > 0.1, evidence.Truncated
	for c, terms := range evidence.Frame {
		r.Scores[c] = probability(d.model.Categories[c].InFrame.LogOdds(terms))
	}
	for _, candidate := range d.decide(evidence.Candidates) {
		category := &d.model.Categories[candidate.Category]
		found := Detection{category.Name, probability(candidate.LogOdds), candidate.Box.Rect(size).Add(view.Min)}
		r.Candidates = append(r.Candidates, found)
		if found.Confidence >= float64(category.Threshold) {
			r.Detections = append(r.Detections, found)
		}
	}
	return *r
}

// smallestFrame is the side, in pixels, below which a frame shows nothing.
const smallestFrame = 8

func probability(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
