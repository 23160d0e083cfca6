package learn

import (
	"context"
	"image"
	"slices"

	"seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/induce"
	"seelatch/engine/internal/propose"
	"seelatch/internal/model"
)

// proposeParses aligns a category's photos by the parts that their likeliest boxes share, and adds the box
// of each photo's best parse to its options. A photo is parsed with the weights of the other folds.
func (t *trainer) proposeParses(ctx context.Context, open []int, options [][]option) error {
	if !t.opt.Hierarchy {
		return nil
	}
	photos, err := t.parseUnboxed(ctx)
	if err != nil {
		return err
	}
	weights := make([][folds][]model.PartWeight, len(t.model.Categories))
	t.workers.Run(len(open), func(_, n int) {
		cases := t.likeliestBoxes(open[n], options)
		for fold := range folds {
			weights[open[n]][fold] = t.pursueWithout(fold, cases, photos)
		}
	})
	return t.each(ctx, t.begin("Aligning photos", len(photos)), len(photos), func(worker, i int) {
		e, likeliest := &t.examples[i], options[i][0].Objectness
		t.eyes[worker].Extract(e.picture)
		for _, c := range e.labels {
			if box, found := induce.BestParse(weights[c][e.fold], photos[i]); found && !e.given(c) {
				options[i] = append(options[i], option{propose.Proposal{Box: box, Objectness: likeliest}, slices.Clone(t.eyes[worker].Bags(box))})
			}
		}
	})
}

// parseUnboxed learns parts from whole photos, less what a fixed camera always sees, and finds them in every photo.
func (t *trainer) parseUnboxed(ctx context.Context) ([]induce.Occurrences, error) {
	var pictures []*image.YCbCr
	for _, i := range spread(len(t.examples), searchedPhotos) {
		pictures = append(pictures, t.examples[i].picture)
	}
	sheets, err := t.tokens(ctx, induce.NewMeanScene(pictures, t.eyes[0].Extractor))
	if err != nil {
		return nil, err
	}
	var shown [][]hierarchy.TokenMap
	for i := range sheets {
		if len(t.examples[i].labels) > 0 {
			shown = append(shown, sheets[i])
		}
	}
	parts, err := t.searchParts(ctx, shown)
	return t.sight(parts, sheets), err
}

// likeliestBoxes has a case for each photo: the given box, or the one that looks most like an object.
func (t *trainer) likeliestBoxes(category int, options [][]option) (cases []induce.Case) {
	for i := range t.examples {
		e := &t.examples[i]
		c := induce.Case{Photo: i, Box: chooseOption(options[i], nil).box, Right: e.shows(category)}
		if m := slices.IndexFunc(e.marks, func(m mark) bool { return m.category == category }); m >= 0 {
			c.Box = e.marks[m].box
		}
		cases = append(cases, c)
	}
	return cases
}
