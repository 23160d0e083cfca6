package pipeline

import (
	"cmp"
	"math"
	"slices"

	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// Candidate is a box and the terms of its score.
type Candidate struct {
	Category int
	Box      geom.Box
	Terms    model.Terms
	LogOdds  float64 // set by Decide
}

// Evidence is what one frame says, before calibration.
type Evidence struct {
	Frame      []model.Terms // for each category, those of its best box
	Candidates []Candidate   // category by category, best vote first
	Truncated  bool          // a category met Search.Boxes while its votes were still positive
}

// Clone returns evidence that outlasts the next frame.
func (e *Evidence) Clone() Evidence {
	return Evidence{slices.Clone(e.Frame), slices.Clone(e.Candidates), e.Truncated}
}

// Decide is stage 7. It calibrates the candidates, sorts them, and drops each that overlaps a
// likelier one of its category, which takes in its box. It works in place and returns those that are left.
func Decide(candidates []Candidate, m *model.Model) []Candidate {
	for i := range candidates {
		c := &candidates[i]
		c.LogOdds = m.Categories[c.Category].InBox.LogOdds(c.Terms)
	}
	slices.SortFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.LogOdds, a.LogOdds) })
	kept := candidates[:0]
next:
	for n, c := range candidates {
		c.Box = voteBox(c, candidates[n+1:], m.Search.VotingIoU)
		for i := range kept {
			if kept[i].Category == c.Category && suppresses(kept[i].Box, c.Box, &m.Search) {
				continue next
			}
		}
		kept = append(kept, c)
	}
	return kept
}

// voteBox averages a box with the less likely ones that overlap it well, each by its odds.
func voteBox(best Candidate, rest []Candidate, overlap float32) geom.Box {
	sum, total := best.Box, float32(1)
	for i := range rest {
		if other := &rest[i]; other.Category == best.Category && other.Box.IoU(best.Box) > overlap {
			weight := float32(math.Exp(other.LogOdds - best.LogOdds))
			sum, total = sum.Plus(other.Box, weight), total+weight
		}
	}
	return geom.Box{}.Plus(sum, 1/total)
}

func suppresses(a, b geom.Box, search *model.Search) bool {
	return a.IoU(b) > search.NMSIoU || a.Intersect(b).Area() > search.Inside*min(a.Area(), b.Area())
}
