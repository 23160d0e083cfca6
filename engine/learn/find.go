package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/propose"
)

const (
	// sketchFactor shrinks a picture for proposals.
	sketchFactor = 4
	// optionBudget bounds the proposals that are in memory at once.
	optionBudget = 80_000
	mostOptions  = 40 // of one photo
	// mostBackgrounds bounds the background photos that each photo is compared with.
	mostBackgrounds = 60
)

// Where a category's boxes came from.
const (
	fromUser       = "given"
	fromDifference = "difference"
	fromPattern    = "pattern"
	fromRelevance  = "relevance"
)

// option is a proposed box, and its bags.
type option struct {
	propose.Proposal
	bags []float32
}

// findBoxes marks the object in each photo that shows a category and has no box for it.
func (t *trainer) findBoxes(ctx context.Context) error {
	var open []int
	for c := range t.model.Categories {
		if slices.ContainsFunc(t.examples, func(e example) bool { return e.shows(c) && !e.given(c) }) {
			open = append(open, c)
		}
	}
	changes, err := t.differences(ctx)
	if err != nil || len(open) == 0 {
		return err
	}
	step := t.begin("Finding the objects", len(t.examples)+len(open))
	options := make([][]option, len(t.examples))
	err = t.each(ctx, step, len(t.examples), func(worker, i int) {
		e, proposals := &t.examples[i], changes[i]
		if proposals == nil {
			most := min(max(optionBudget/len(t.examples), 10), mostOptions)
			proposals = propose.Objects(propose.NewThumbnail(e.picture, sketchFactor), most, t.random(findStream, i))
		}
		for _, m := range e.marks {
			proposals = append(proposals, propose.Proposal{Box: m.box, Objectness: givenObjectness})
		}
		t.eyes[worker].Extract(e.picture)
		for _, p := range proposals {
			options[i] = append(options[i], option{p, slices.Clone(t.eyes[worker].Bags(p.Box))})
		}
	})
	if err != nil {
		return err
	}
	if err := t.proposeParses(ctx, open, options); err != nil {
		return err
	}
	t.standardise(options)
	choices, relevance := make([][]choice, len(open)), make([][]float32, len(open))
	if err := t.each(ctx, step, len(open), func(_, n int) { choices[n], relevance[n] = t.choose(open[n], options) }); err != nil {
		return err
	}
	for n, c := range open {
		if t.needsPattern(c) {
			matches, err := t.findPattern(ctx, c, relevance[n])
			if err != nil {
				return err
			}
			if matches != nil {
				t.accept(c, matches, changes)
				t.sources[c] = fromPattern
				continue
			}
		}
		t.accept(c, choices[n], changes)
	}
	return t.learnCodebook(ctx) // now from the objects
}

// needsPattern is true where there are background photos, but neither they nor any box say where a category is.
func (t *trainer) needsPattern(category int) bool {
	return !t.fixedCamera && slices.ContainsFunc(t.examples, func(e example) bool { return len(e.labels) == 0 }) &&
		!slices.ContainsFunc(t.examples, func(e example) bool { return e.given(category) })
}

// givenObjectness keeps a box that was given for one category from being chosen for another.
const givenObjectness = -100

// differences returns what each photo has that the background photos lack, or nil where the camera was not fixed.
func (t *trainer) differences(ctx context.Context) ([][]propose.Proposal, error) {
	var empty []*example
	for i := range t.examples {
		if len(t.examples[i].labels) == 0 {
			empty = append(empty, &t.examples[i])
		}
	}
	var backgrounds []*propose.Thumbnail
	for _, i := range spread(len(empty), mostBackgrounds) {
		backgrounds = append(backgrounds, propose.NewThumbnail(empty[i].picture, sketchFactor))
	}
	changes := make([][]propose.Proposal, len(t.examples))
	err := t.each(ctx, t.begin("Comparing with the background", len(t.examples)), len(t.examples), func(_, i int) {
		if e := &t.examples[i]; len(e.labels) > 0 && len(backgrounds) > 0 {
			changes[i] = propose.Difference(propose.NewThumbnail(e.picture, sketchFactor), backgrounds)
		}
	})
	matched := 0
	for _, change := range changes {
		matched += min(len(change), 1)
	}
	// A few photos may match by chance, such as dark or plain ones.
	if t.fixedCamera = 3*matched > 2*(len(t.examples)-len(empty)); !t.fixedCamera && 3*matched < len(t.examples)-len(empty) {
		clear(changes)
	}
	return changes, err
}

// accept turns a category's choices into marks.
func (t *trainer) accept(category int, choices []choice, changes [][]propose.Proposal) {
	given, byDifference := 0, 0
	for i := range t.examples {
		if t.examples[i].given(category) {
			given++
		}
	}
	for _, c := range choices {
		e := &t.examples[c.photo]
		e.marks = append(e.marks, mark{category: category, box: c.box, found: true, certainty: c.certainty})
		if changes[c.photo] != nil {
			byDifference++
		}
	}
	switch {
	case given >= len(choices):
	case 2*byDifference > len(choices):
		t.sources[category] = fromDifference
	default:
		t.sources[category] = fromRelevance
	}
}
