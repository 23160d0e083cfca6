package hierarchy

import (
	"context"
	"slices"

	parse "seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/induce"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
)

// Result is the parts of every fold in one hierarchy, and each fold's categories with their part weights.
type Result struct {
	Hierarchy  *model.Hierarchy
	Categories samples.ByFold[[]model.Category]
	Warnings   []string
}

// Learn learns parts from the objects, and weighs those that tell right held-out boxes from wrong ones.
// A part fits the photos that it came from too well, so each fold has parts of its own.
func Learn(ctx context.Context, in *Input, categories samples.ByFold[[]model.Category], evidence []pipeline.Evidence) (Result, error) {
	out := Result{Hierarchy: &model.Hierarchy{Peaks: induce.Peaks}}
	tokens, err := in.tokens(ctx, nil)
	if err != nil {
		return out, err
	}
	step := in.Job.Begin("Choosing parts", len(categories)*len(in.Set.Names))
	for fold := range categories {
		parts, bounds, err := in.search(ctx, objectTokens(in.Set, tokens, fold))
		if err != nil {
			return out, err
		}
		if bounds != "" {
			out.Warnings = []string{"The search for parts met its bounds of " + bounds + ", so rare parts may be missing."}
		}
		photos, weighted := in.find(parts, tokens), slices.Clone(categories[fold])
		err = step.Each(ctx, len(weighted), func(_, c int) {
			weighted[c].PartWeights = in.pursueWithout(fold, heldOutBoxes(in.Set, evidence, c), photos)
		})
		if err != nil {
			return out, err
		}
		out.Hierarchy.Parts, out.Categories[fold] = adopt(out.Hierarchy.Parts, parts, weighted), weighted
	}
	return out, nil
}

// Pruned returns the hierarchy and the categories of all photos, without the parts of the folds.
func (r Result) Pruned() (*model.Hierarchy, []model.Category) {
	categories := slices.Clone(r.Categories[samples.All])
	for c := range categories {
		categories[c].PartWeights = slices.Clone(categories[c].PartWeights)
	}
	return &model.Hierarchy{Peaks: induce.Peaks, Parts: adopt(nil, r.Hierarchy.Parts, categories)}, categories
}

// objectTokens returns the tokens that lie on the objects, in all folds but one.
func objectTokens(set samples.Set, tokens [][]parse.TokenMap, fold int) (objects [][]parse.TokenMap) {
	for i := range set.Photos {
		photo := &set.Photos[i]
		if photo.Fold == fold || len(photo.Annotations) == 0 {
			continue
		}
		levels := slices.Clone(tokens[i])
		for l, level := range levels {
			levels[l].Tokens = slices.DeleteFunc(slices.Clone(level.Tokens), func(token parse.Token) bool {
				x, y := token.X/float32(level.Grid.X), token.Y/float32(level.Grid.Y)
				return !slices.ContainsFunc(photo.Annotations, func(m samples.Annotation) bool { return m.Box.Scaled(1.1).Holds(x, y) })
			})
		}
		objects = append(objects, levels)
	}
	return objects
}

func heldOutBoxes(set samples.Set, evidence []pipeline.Evidence, category int) (cases []induce.Case) {
	for i := range set.Photos {
		for _, c := range evidence[i].Candidates {
			if labels, unclear := set.Photos[i].LabelsAt(c.Box); c.Category == category && !unclear {
				cases = append(cases, induce.Case{Photo: i, Box: c.Box, Right: slices.Contains(labels, category)})
			}
		}
	}
	return cases
}

// adopt appends to kept the parts that the categories' part weights need, and renumbers them.
func adopt(kept, parts []model.Pair, categories []model.Category) []model.Pair {
	var wanted []int
	for c := range categories {
		for _, weight := range categories[c].PartWeights {
			wanted = append(wanted, weight.Part)
		}
	}
	needed, origins := induce.Prune(parts, wanted)
	for c := range categories {
		for i := range categories[c].PartWeights {
			weight := &categories[c].PartWeights[i]
			weight.Part = len(kept) + slices.Index(origins, weight.Part)
		}
	}
	for i := range needed {
		if part := &needed[i]; part.Level > 1 {
			part.Children = [2]int{len(kept) + part.Children[0], len(kept) + part.Children[1]}
		}
	}
	return append(kept, needed...)
}
