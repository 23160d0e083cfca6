package model

import (
	"errors"
	"slices"
)

// What a Paper may hold.
const (
	maxPoints       = 10_000
	maxHalvings     = 3
	maxCompositions = 200
	maxLandmarks    = 4096
	lanes           = 8 // rows are multiples of this
)

var errShape = errors.New("the shape model does not fit its landmarks, or has a value out of range")

func (p *Paper) validate(words, categories int) error {
	dims := (words + lanes - 1) / lanes * lanes
	if !p.Harris.valid(dims) {
		return errors.New("the settings of interest points have a value out of range")
	}
	s, landmarks, scenes := &p.Shape, p.Kernels.Compositions.count(dims), p.Scenes.count(dims)
	if !s.binds(&p.Kernels, dims, categories) || scenes == 0 || !s.Context.fits(categories+1, scenes) ||
		!s.Presence.fits(categories, landmarks) || !p.Several && !s.Density.fits(categories, landmarks) {
		return errShape
	}
	return nil
}

func (v *Verifier) validate(dims, categories int) error {
	if v.Side < 2 || v.Side > MaxWindowSide || v.Finer < 0 || v.Finer > MaxLevel || !v.Scores.valid(dims) || !v.Shape.binds(&v.Kernels, dims, categories) {
		return errShape
	}
	return nil
}

// binds reports whether the classifiers of compositions and of pairs can be used.
func (s *Shape) binds(k *Kernels, dims, categories int) bool {
	landmarks, pairs := k.Compositions.count(dims), k.Pairs.count(2)
	return pairs > 0 && pairs <= landmarks && within(0.01, 100, k.Spacing) &&
		s.Relevance.fitsCells(categories, landmarks) && s.Compositions.fitsCells(categories+1, landmarks) &&
		s.PairRelevance.fits(categories, pairs) && s.Pairs.fits(categories+1, pairs)
}

func (z *ZScores) valid(dims int) bool {
	return len(z.Mean) == dims && within(0, 100, z.Mean...) && len(z.Scale) == dims && within(0, 1000, z.Scale...)
}

func (h *Harris) valid(dims int) bool {
	scales := len(h.Scales)
	return h.Points >= 1 && h.Points <= maxPoints && h.Compositions >= 1 && h.Compositions <= maxCompositions &&
		scales >= 1 && scales <= maxHalvings+1 && slices.IsSorted(h.Scales) && h.Scales[0] >= 0 && h.Scales[scales-1] <= maxHalvings &&
		within(0, largest, h.Weakest) && within(0, MaxSize, h.Radius) && within(0, 1000, h.Strengths[:]...) &&
		within(0.1, largest, h.EdgeFloor) && within(0, 100, h.StrengthWeight, h.ColourWeight) && h.Scores.valid(dims)
}

// count is the number of landmarks of dims values each, or 0 if they cannot be used.
func (l *Landmarks) count(dims int) int {
	if len(l.Points)%(dims*lanes) != 0 || len(l.Points) > dims*maxLandmarks || !within(-2*MaxSize, 2*MaxSize, l.Points...) || !within(0, 1000, l.Gamma) {
		return 0
	}
	return len(l.Points) / dims
}

func (b *Bank) fits(rows, dims int) bool {
	return len(b.Biases) == rows && len(b.Weights) == rows*dims && bounded(b.Weights...) && bounded(b.Biases...)
}

// fitsCells reports whether a row has weights for some of the first landmarks in each cell.
func (b *Bank) fitsCells(rows, landmarks int) bool {
	own := len(b.Weights) / rows / GridCells
	return own > 0 && own <= landmarks && own%lanes == 0 && b.fits(rows, GridCells*own)
}
