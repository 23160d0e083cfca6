package pipeline

import (
	"cmp"
	"image"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/dense"
	"seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/verify"
	"seelatch/engine/internal/vote"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// unvoted is the vote of a category that has no box: what training asks of a wrong window.
const unvoted = -1

// leastLikely bounds -ln P(category | box), so that one sure mistake does not sway a calibration.
const leastLikely = 5

// Locator finds the boxes in an Extractor's fields, and verifies them: stages 5 and 6.
type Locator struct {
	extractor  *Extractor
	finder     *hierarchy.Finder // nil without a hierarchy
	grid       image.Point
	categories []model.Category
	regressor  *model.BoxRegressor
	voted      []int // the category in each slot
	slots      []slot
	pyramids   []*vote.ScorePyramid // so few that they fit a small machine: the slots take turns with them
	batch      []slot               // the slots that have the pyramids now
	contextDue bool                 // whether the next batch is to score the context too
	workers    []worker
	evidence   Evidence

	// The tasks, bound once so that no frame allocates.
	voteTask, pickTask, verifyTask func(worker, index int)
}

// slot is one category's vote.
type slot struct {
	votes *vote.Votes
	hits  []vote.Hit
}

type worker struct {
	scratch   *vote.Scratch
	describer *verify.Describer
	logits    [model.MaxVoted]float32
}

// NewLocator reads from the given extractor.
func NewLocator(e *Extractor) *Locator {
	l := &Locator{extractor: e, workers: make([]worker, e.pool.Size())}
	for i := range l.workers {
		l.workers[i].describer = verify.NewDescriber(e.model.Dims())
	}
	if h := e.model.Hierarchy; h != nil {
		l.finder = hierarchy.NewFinder(h, len(e.model.Codebook.Words))
	}
	l.voteTask, l.pickTask, l.verifyTask = l.voteLevel, l.pick, l.verify
	return l
}

// ScorePyramid scores one template on the extractor's last frame. The result holds until the locator's next use.
func (l *Locator) ScorePyramid(template *model.Template) *vote.ScorePyramid {
	l.prepare(1)
	l.batch = l.slots[:1]
	l.pyramids[0].Open(template, l.extractor.frames, l.slots[0].votes)
	l.voteBatch()
	return l.pyramids[0]
}

func (l *Locator) prepare(slots int) {
	e := l.extractor
	if l.grid != e.Grids[0] {
		l.grid, l.slots, l.pyramids = e.Grids[0], nil, nil
		for i := range l.workers {
			l.workers[i].scratch = vote.NewScratch(e.Grids[e.model.FirstLevel])
		}
	}
	for len(l.pyramids) < min(slots, len(l.workers)) {
		l.pyramids = append(l.pyramids, vote.NewScorePyramid(e.Grids, e.model.FirstLevel))
	}
	for len(l.slots) < slots {
		l.slots = append(l.slots, slot{l.pyramids[0].NewVotes(), make([]vote.Hit, 0, e.model.Search.Boxes)})
	}
}

// vote fills the slot of each voted category with its best boxes.
func (l *Locator) vote() {
	l.prepare(len(l.voted))
	for first := 0; first < len(l.voted); first += len(l.pyramids) {
		l.batch = l.slots[first:min(first+len(l.pyramids), len(l.voted))]
		for i, s := range l.batch {
			l.pyramids[i].Open(&l.categories[l.voted[first+i]].Template, l.extractor.frames, s.votes)
		}
		l.voteBatch()
		l.extractor.pool.Run(len(l.batch), l.pickTask)
	}
}

// voteBatch has one task for each score pyramid and level, and before them one for the context, which keeps a worker as busy.
func (l *Locator) voteBatch() {
	e := l.extractor
	e.pool.Run(1+len(l.batch)*(len(e.Grids)-e.model.FirstLevel), l.voteTask)
}

func (l *Locator) voteLevel(worker, index int) {
	index--
	if index < 0 {
		if l.contextDue {
			l.scoreContext()
		}
		return
	}
	e := l.extractor
	level := e.model.FirstLevel + index/len(l.batch)
	l.pyramids[index%len(l.batch)].Update(level, &e.Fields[level], e.fresh[level], l.workers[worker].scratch)
}

// Locate scores the extractor's last frame for some categories. Without a regressor, boxes stay where the vote put them.
// The result holds until the next call.
func (l *Locator) Locate(categories []model.Category, regressor *model.BoxRegressor) *Evidence {
	e, ev := l.extractor, &l.evidence
	l.categories, l.regressor, l.contextDue = categories, regressor, true
	l.chooseVoted()
	l.vote()
	if l.finder != nil {
		l.finder.Find(e.Fields[e.model.FirstLevel:])
	}

	ev.Candidates = slices.Grow(ev.Candidates[:0], len(l.voted)*e.model.Search.Boxes)
	ev.Truncated = false
	for s, c := range l.voted {
		ev.Truncated = ev.Truncated || len(l.slots[s].hits) == e.model.Search.Boxes && l.slots[s].hits[e.model.Search.Boxes-1].Score > 0
		for _, hit := range l.slots[s].hits {
			candidate := Candidate{Category: c, Box: hit.Box, Terms: ev.Frame[c]}
			candidate.Terms[model.Vote] = hit.Score
			ev.Candidates = append(ev.Candidates, candidate)
		}
	}
	e.pool.Run(len(ev.Candidates), l.verifyTask)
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
		l.scoreContext()
		frame := l.evidence.Frame
		slices.SortFunc(l.voted, func(a, b int) int { return cmp.Compare(frame[b][model.Context], frame[a][model.Context]) })
		l.voted = l.voted[:most]
	}
}

// scoreContext gives each category the terms of the whole frame.
func (l *Locator) scoreContext() {
	m, ev, context := l.extractor.model, &l.evidence, l.extractor.Context()
	outside := novelty(m, context)
	compose.Standardise(context, &m.Context)
	ev.Frame, l.contextDue = ev.Frame[:0], false
	rival := float32(unvoted)
	if l.discriminates() {
		rival = leastLikely
	}
	for c := range l.categories {
		ev.Frame = append(ev.Frame, model.Terms{
			model.Vote: unvoted, model.Bags: unvoted, model.Rival: rival,
			model.Context: verify.Score(&l.categories[c].Context, context), model.Novelty: outside,
		})
	}
}

func (l *Locator) pick(_, index int) {
	s := &l.batch[index]
	s.hits = l.pyramids[index].Best(s.hits[:0], &l.extractor.model.Search)
}

// Bags describes a box in the extractor's last frame. The result holds until the locator's next use.
func (l *Locator) Bags(box geom.Box) []float32 { return l.bags(0, box) }

func (l *Locator) bags(worker int, box geom.Box) []float32 {
	e := l.extractor
	return l.workers[worker].describer.Describe(e.Fields[e.model.FirstLevel:], box, e.model.Mean)
}

// Sides describes the sides of a box, as Bags does its inside.
func (l *Locator) Sides(box geom.Box) []float32 {
	e := l.extractor
	return l.workers[0].describer.DescribeSides(e.Fields[e.model.FirstLevel:], box, e.model.Mean)
}

// Detail describes a box for the discriminants, after moving it as a candidate would be.
func (l *Locator) Detail(box geom.Box, regressor *model.BoxRegressor) []float32 {
	e, describer := l.extractor, l.workers[0].describer
	fields := e.Fields[e.model.FirstLevel:]
	box = describer.Refine(fields, box, e.model.Mean, regressor)
	describer.Describe(fields, box, e.model.Mean)
	return describer.AddDetail(fields, box, e.model.Mean)
}

// verify fills in a candidate's terms of stage 6, and moves a good one onto the object.
func (l *Locator) verify(worker, index int) {
	candidate, m := &l.evidence.Candidates[index], l.extractor.model
	l.scoreBags(worker, candidate)
	promising := strength(candidate.Terms) > m.Search.RefineAbove
	if l.regressor != nil && promising {
		candidate.Box = l.workers[worker].describer.Refine(l.extractor.Fields[m.FirstLevel:], candidate.Box, m.Mean, l.regressor)
		l.scoreBags(worker, candidate)
	}
	if l.discriminates() {
		candidate.Terms[model.Rival] = leastLikely
		if promising {
			l.discriminate(worker, candidate)
		}
	}
	if l.finder != nil {
		candidate.Terms[model.HierarchyScore] = hierarchy.Score(l.categories[candidate.Category].PartWeights, l.finder.Occurrences, candidate.Box)
	}
}

func (l *Locator) scoreBags(worker int, candidate *Candidate) {
	bags, terms := l.bags(worker, candidate.Box), &candidate.Terms
	terms[model.Bags], terms[model.Rival] = verify.Score(&l.categories[candidate.Category].Bags, bags), unvoted
	if l.discriminates() {
		return // the discriminants give the rival term
	}
	for _, c := range l.voted {
		if c != candidate.Category {
			terms[model.Rival] = max(terms[model.Rival], verify.Score(&l.categories[c].Bags, bags))
		}
	}
}

func (l *Locator) discriminates() bool { return l.categories[0].Discriminant.Weights != nil }

// discriminate sets a candidate's rival term from the softmax of the discriminants. It follows scoreBags of the same box.
func (l *Locator) discriminate(worker int, candidate *Candidate) {
	e, w := l.extractor, &l.workers[worker]
	detail := w.describer.AddDetail(e.Fields[e.model.FirstLevel:], candidate.Box, e.model.Mean)
	logits := w.logits[:len(l.voted)]
	for n, c := range l.voted {
		logits[n] = verify.Score(&l.categories[c].Discriminant, detail)
	}
	candidate.Terms[model.Rival] = min(dense.LogSum(logits)-logits[slices.Index(l.voted, candidate.Category)], leastLikely)
}

// strength ranks a category's boxes before there is a calibration.
func strength(terms model.Terms) float32 { return terms[model.Vote] + terms[model.Bags] }
