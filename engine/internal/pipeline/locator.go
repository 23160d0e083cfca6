package pipeline

import (
	"cmp"
	"image"
	"slices"

	"seelatch/engine/internal/geom"
	"seelatch/engine/internal/simd"
	"seelatch/engine/internal/verify"
	"seelatch/engine/internal/vote"
	"seelatch/internal/model"
)

// unvoted is the vote of a category that has no box: what training asks of a wrong window.
const unvoted = -1

// Locator finds the boxes in an Extractor's fields, and verifies them: stages 5 and 6.
type Locator struct {
	extractor  *Extractor
	grid       image.Point
	ballots    []*vote.Ballot
	scratch    []*vote.Scratch // one for each worker
	countLevel func(worker, index int)
	counted    int
	voted      []int
	hits       []vote.Hit
	describer  *verify.Describer
	evidence   Evidence
}

// NewLocator reads from the given extractor.
func NewLocator(e *Extractor) *Locator {
	l := &Locator{extractor: e, describer: verify.NewDescriber(e.model.Dims())}
	l.countLevel = func(worker, index int) {
		level := e.model.FirstLevel + index/l.counted
		l.ballots[index%l.counted].Count(level, &e.Fields[level], e.fresh[level], l.scratch[worker])
	}
	return l
}

// Ballot scores one template on the extractor's last frame. The result holds until the locator's next use.
func (l *Locator) Ballot(template *model.Template) *vote.Ballot {
	l.prepare(1)
	l.ballots[0].Open(template, l.extractor.frames)
	l.count()
	return l.ballots[0]
}

func (l *Locator) prepare(ballots int) {
	e := l.extractor
	if l.grid != e.Grids[0] {
		l.grid, l.ballots, l.scratch = e.Grids[0], nil, nil
		for range e.crew.Size() {
			l.scratch = append(l.scratch, vote.NewScratch(e.Grids[e.model.FirstLevel]))
		}
	}
	for len(l.ballots) < ballots {
		l.ballots = append(l.ballots, vote.NewBallot(e.Grids, e.model.FirstLevel, model.MaxWindows))
	}
	l.counted = ballots
}

func (l *Locator) count() {
	e := l.extractor
	e.crew.Run(l.counted*(len(e.Grids)-e.model.FirstLevel), l.countLevel)
}

// Locate weighs the extractor's last frame for some categories. The result holds until the next call.
func (l *Locator) Locate(categories []model.Category) *Evidence {
	search, ev := &l.extractor.model.Search, &l.evidence
	context := l.extractor.Context()
	familiar := &l.extractor.model.Familiar
	strange := max(Distance(familiar.Scene, l.extractor.Scene(context))/familiar.Radius-1, 0)
	ev.Frame, l.voted = ev.Frame[:0], l.voted[:0]
	for c := range categories {
		ev.Frame = append(ev.Frame, model.Terms{
			model.Vote: unvoted, model.Bags: unvoted, model.Rival: unvoted,
			model.Context: score(&categories[c].Context, context), model.Strange: strange,
		})
		l.voted = append(l.voted, c)
	}
	if len(l.voted) > search.Voted {
		slices.SortFunc(l.voted, func(a, b int) int { return cmp.Compare(ev.Frame[b][model.Context], ev.Frame[a][model.Context]) })
		l.voted = l.voted[:search.Voted]
	}

	l.prepare(len(l.voted))
	for slot, c := range l.voted {
		l.ballots[slot].Open(&categories[c].Template, l.extractor.frames)
	}
	l.count()

	ev.Candidates, l.hits = slices.Grow(ev.Candidates[:0], len(l.voted)*search.Boxes), slices.Grow(l.hits[:0], search.Boxes)
	for slot, c := range l.voted {
		for i, hit := range l.ballots[slot].Best(l.hits, search) {
			candidate := Candidate{Category: c, Box: hit.Box, Terms: ev.Frame[c]}
			candidate.Terms[model.Vote] = hit.Score
			l.verify(&candidate, categories)
			ev.Candidates = append(ev.Candidates, candidate)
			if i == 0 || strength(candidate.Terms) > strength(ev.Frame[c]) {
				ev.Frame[c] = candidate.Terms
			}
		}
	}
	return ev
}

// Bags describes a box in the extractor's last frame. The result holds until the locator's next use.
func (l *Locator) Bags(box geom.Box) []float32 {
	e := l.extractor
	return l.describer.Describe(e.Fields[e.model.FirstLevel:], box, e.model.Mean)
}

// verify fills in the terms of stage 6.
func (l *Locator) verify(candidate *Candidate, categories []model.Category) {
	bags, terms := l.Bags(candidate.Box), &candidate.Terms
	terms[model.Rival] = unvoted
	for _, c := range l.voted {
		if s := score(&categories[c].Bags, bags); c == candidate.Category {
			terms[model.Bags] = s
		} else {
			terms[model.Rival] = max(terms[model.Rival], s)
		}
	}
}

// strength ranks a category's boxes before there is a calibration.
func strength(terms model.Terms) float32 { return terms[model.Vote] + terms[model.Bags] }

func score(linear *model.Linear, x []float32) float32 {
	return simd.Dot(linear.Weights, x) + linear.Bias
}
