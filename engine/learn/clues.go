package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/induce"
	"seelatch/internal/model"
)

// learnClues learns parts from the objects, chooses those that tell right boxes from wrong ones, and calibrates again.
// A part fits the photos that it came from too well, so each fold has parts of its own until then.
func (t *trainer) learnClues(ctx context.Context) error {
	if !t.opt.Hierarchy {
		return nil
	}
	sheets, err := t.tokens(ctx, nil)
	if err != nil {
		return err
	}
	all := &model.Hierarchy{Peaks: induce.Peaks}
	step := t.begin("Choosing parts", (folds+1)*len(t.model.Categories))
	for fold, categories := range append(t.heldOut[:], t.model.Categories) {
		parts, err := t.searchParts(ctx, t.objectTokens(sheets, fold))
		if err != nil {
			return err
		}
		photos := t.sight(parts, sheets)
		err = t.each(ctx, step, len(categories), func(_, c int) { categories[c].PartWeights = t.pursueWithout(fold, t.heldOutBoxes(c), photos) })
		if err != nil {
			return err
		}
		all.Parts = adopt(all.Parts, parts, categories)
	}
	t.model.Hierarchy = all
	t.openEyes()
	err = t.calibrate(ctx)
	t.model.Hierarchy = &model.Hierarchy{Peaks: induce.Peaks, Parts: adopt(nil, all.Parts, t.model.Categories)}
	return err
}

// objectTokens returns the tokens that lie on the objects, in all folds but one.
func (t *trainer) objectTokens(sheets [][]hierarchy.TokenMap, fold int) (objects [][]hierarchy.TokenMap) {
	for i := range t.examples {
		e := &t.examples[i]
		if e.fold == fold || len(e.marks) == 0 {
			continue
		}
		levels := slices.Clone(sheets[i])
		for l, sheet := range levels {
			levels[l].Tokens = slices.DeleteFunc(slices.Clone(sheet.Tokens), func(token hierarchy.Token) bool {
				x, y := token.X/float32(sheet.Grid.X), token.Y/float32(sheet.Grid.Y)
				return !slices.ContainsFunc(e.marks, func(m mark) bool { return m.box.Scaled(1.1).Holds(x, y) })
			})
		}
		objects = append(objects, levels)
	}
	return objects
}

func (t *trainer) heldOutBoxes(category int) (cases []induce.Case) {
	for i := range t.examples {
		for _, c := range t.evidence[i].Candidates {
			if labels, unclear := holds(&t.examples[i], c.Box); c.Category == category && !unclear {
				cases = append(cases, induce.Case{Photo: i, Box: c.Box, Right: slices.Contains(labels, category)})
			}
		}
	}
	return cases
}

// adopt appends to kept the parts that the categories' weights need, and renumbers the weights.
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
