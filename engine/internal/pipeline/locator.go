package pipeline

import (
	"cmp"
	"image"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/geom"
	"seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/verify"
	"seelatch/engine/internal/vote"
	"seelatch/internal/model"
)

// unvoted is the vote of a category that has no box: what training asks of a wrong window.
const unvoted = -1

// Locator finds the boxes in an Extractor's fields, and verifies them: stages 5 and 6.
type Locator struct {
	extractor  *Extractor
	finder     *hierarchy.Finder // nil without a hierarchy
	grid       image.Point
	categories []model.Category
	edges      *model.Edges
	voted      []int // the category in each slot
	slots      []slot
	ballots    []*vote.Ballot // so few that they fit a small machine: the slots take turns with them
	turn       []slot         // the slots that have the ballots now
	contextDue bool           // whether the next count is to weigh the context too
	workers    []worker
	evidence   Evidence

	// The tasks, bound once so that no frame allocates.
	countTask, pickTask, verifyTask func(worker, index int)
}

// slot is one category's vote.
type slot struct {
	votes *vote.Votes
	hits  []vote.Hit
}

type worker struct {
	scratch   *vote.Scratch
	describer *verify.Describer
}

// NewLocator reads from the given extractor.
func NewLocator(e *Extractor) *Locator {
	l := &Locator{extractor: e, workers: make([]worker, e.crew.Size())}
	for i := range l.workers {
		l.workers[i].describer = verify.NewDescriber(e.model.Dims())
	}
	if h := e.model.Hierarchy; h != nil {
		l.finder = hierarchy.NewFinder(h, len(e.model.Codebook.Words))
	}
	l.countTask, l.pickTask, l.verifyTask = l.countLevel, l.pick, l.verify
	return l
}

// Ballot scores one template on the extractor's last frame. The result holds until the locator's next use.
func (l *Locator) Ballot(template *model.Template) *vote.Ballot {
	l.prepare(1)
	l.turn = l.slots[:1]
	l.ballots[0].Open(template, l.extractor.frames, l.slots[0].votes)
	l.count()
	return l.ballots[0]
}

func (l *Locator) prepare(slots int) {
	e := l.extractor
	if l.grid != e.Grids[0] {
		l.grid, l.slots, l.ballots = e.Grids[0], nil, nil
		for i := range l.workers {
			l.workers[i].scratch = vote.NewScratch(e.Grids[e.model.FirstLevel])
		}
	}
	for len(l.ballots) < min(slots, len(l.workers)) {
		l.ballots = append(l.ballots, vote.NewBallot(e.Grids, e.model.FirstLevel))
	}
	for len(l.slots) < slots {
		l.slots = append(l.slots, slot{l.ballots[0].NewVotes(), make([]vote.Hit, 0, e.model.Search.Boxes)})
	}
}

// vote fills the slot of each voted category with its best boxes.
func (l *Locator) vote() {
	l.prepare(len(l.voted))
	for first := 0; first < len(l.voted); first += len(l.ballots) {
		l.turn = l.slots[first:min(first+len(l.ballots), len(l.voted))]
		for i, s := range l.turn {
			l.ballots[i].Open(&l.categories[l.voted[first+i]].Template, l.extractor.frames, s.votes)
		}
		l.count()
		l.extractor.crew.Run(len(l.turn), l.pickTask)
	}
}

// count has one task for each ballot and level, and before them one for the context, which keeps a worker as busy.
func (l *Locator) count() {
	e := l.extractor
	e.crew.Run(1+len(l.turn)*(len(e.Grids)-e.model.FirstLevel), l.countTask)
}

func (l *Locator) countLevel(worker, index int) {
	if index--; index < 0 {
		if l.contextDue {
			l.weighContext()
		}
		return
	}
	e := l.extractor
	level := e.model.FirstLevel + index/len(l.turn)
	l.ballots[index%len(l.turn)].Count(level, &e.Fields[level], e.fresh[level], l.workers[worker].scratch)
}

// Locate weighs the extractor's last frame for some categories. Without edges, boxes stay where the vote put them.
// The result holds until the next call.
func (l *Locator) Locate(categories []model.Category, edges *model.Edges) *Evidence {
	e, ev := l.extractor, &l.evidence
	l.categories, l.edges, l.contextDue = categories, edges, true
	l.chooseVoted()
	l.vote()
	if l.finder != nil {
		l.finder.Find(e.Fields[e.model.FirstLevel:])
	}

	ev.Candidates = slices.Grow(ev.Candidates[:0], len(l.voted)*e.model.Search.Boxes)
	for s, c := range l.voted {
		for _, hit := range l.slots[s].hits {
			candidate := Candidate{Category: c, Box: hit.Box, Terms: ev.Frame[c]}
			candidate.Terms[model.Vote] = hit.Score
			ev.Candidates = append(ev.Candidates, candidate)
		}
	}
	e.crew.Run(len(ev.Candidates), l.verifyTask)
	for i, c := range ev.Candidates {
		if i == 0 || ev.Candidates[i-1].Category != c.Category || strength(c.Terms) > strength(ev.Frame[c.Category]) {
			ev.Frame[c.Category] = c.Terms
		}
	}
	return ev
}

// chooseVoted lists the categories that are worth a vote: of many, those that the context favours.
func (l *Locator) chooseVoted() {
	l.voted = l.voted[:0]
	for c := range l.categories {
		l.voted = append(l.voted, c)
	}
	if most := l.extractor.model.Search.Voted; len(l.voted) > most {
		l.weighContext()
		frame := l.evidence.Frame
		slices.SortFunc(l.voted, func(a, b int) int { return cmp.Compare(frame[b][model.Context], frame[a][model.Context]) })
		l.voted = l.voted[:most]
	}
}

// weighContext gives each category the terms of the whole frame.
func (l *Locator) weighContext() {
	m, ev, context := l.extractor.model, &l.evidence, l.extractor.Context()
	strange := max(Remoteness(m.Familiar.Scene, context)/m.Familiar.Radius-1, 0)
	compose.Standardise(context, &m.Context)
	ev.Frame, l.contextDue = ev.Frame[:0], false
	for c := range l.categories {
		ev.Frame = append(ev.Frame, model.Terms{
			model.Vote: unvoted, model.Bags: unvoted, model.Rival: unvoted,
			model.Context: verify.Score(&l.categories[c].Context, context), model.Strange: strange,
		})
	}
}

func (l *Locator) pick(_, index int) {
	s := &l.turn[index]
	s.hits = l.ballots[index].Best(s.hits[:0], &l.extractor.model.Search)
}

// Bags describes a box in the extractor's last frame. The result holds until the locator's next use.
func (l *Locator) Bags(box geom.Box) []float32 { return l.bags(0, box) }

func (l *Locator) bags(worker int, box geom.Box) []float32 {
	e := l.extractor
	return l.workers[worker].describer.Describe(e.Fields[e.model.FirstLevel:], box, e.model.Mean)
}

// Edges describes the sides of a box, as Bags does its inside.
func (l *Locator) Edges(box geom.Box) []float32 {
	e := l.extractor
	return l.workers[0].describer.Edges(e.Fields[e.model.FirstLevel:], box, e.model.Mean)
}

// verify fills in a candidate's terms of stage 6, and moves a good one onto the object.
func (l *Locator) verify(worker, index int) {
	candidate, m := &l.evidence.Candidates[index], l.extractor.model
	l.weighBags(worker, candidate)
	if l.edges != nil && strength(candidate.Terms) > m.Search.Snapped {
		candidate.Box = l.workers[worker].describer.Snap(l.extractor.Fields[m.FirstLevel:], candidate.Box, m.Mean, l.edges)
		l.weighBags(worker, candidate)
	}
	if l.finder != nil {
		candidate.Terms[model.Parsed] = hierarchy.Weigh(l.categories[candidate.Category].Clues, l.finder.Sightings, candidate.Box)
	}
}

func (l *Locator) weighBags(worker int, candidate *Candidate) {
	bags, terms := l.bags(worker, candidate.Box), &candidate.Terms
	terms[model.Rival] = unvoted
	for _, c := range l.voted {
		if s := verify.Score(&l.categories[c].Bags, bags); c == candidate.Category {
			terms[model.Bags] = s
		} else {
			terms[model.Rival] = max(terms[model.Rival], s)
		}
	}
}

// strength ranks a category's boxes before there is a calibration.
func strength(terms model.Terms) float32 { return terms[model.Vote] + terms[model.Bags] }
