package inspect

import (
	"image"

	"seelatch/engine/internal/geom"
	"seelatch/engine/internal/hierarchy"
)

// parses returns each instance of a category's clues that supports a box in the last frame.
func (g *gridLens) parses(category int, box geom.Box) (trees []parseTree) {
	h := g.model.Hierarchy
	if h == nil {
		return nil
	}
	parse, fields := hierarchy.NewParse(len(g.model.Codebook.Words), len(h.Parts)), g.extractor.Fields[g.model.FirstLevel:]
	for level := range fields {
		var sheet hierarchy.Sheet
		sheet.Peaks(&fields[level], nil, h.Peaks)
		parse.Run(&sheet, h.Parts)
		for _, clue := range g.model.Categories[category].Clues {
			for _, instance := range parse.Of(clue.Part) {
				if hierarchy.Support([]hierarchy.Sighting{parse.Sighting(&instance)}, clue.Frame, box) > 0 {
					trees = append(trees, newParseTree(parse, h.Parts, clue.Part, &instance))
				}
			}
		}
	}
	return trees
}

func (a account) drawParses(photo *image.RGBA) {
	for _, v := range a.views {
		for _, tree := range v.parses {
			tree.draw(photo, photo.Rect)
		}
	}
}
