package inspect

import (
	"image"

	"seelatch/engine/internal/hierarchy"
	"seelatch/internal/geom"
)

// parses returns each instance of a category's weighted parts that supports a box in the last frame.
func (g *gridExplainer) parses(category int, box geom.Box) (trees []parseTree) {
	h := g.model.Hierarchy
	if h == nil {
		return nil
	}
	parse, fields := hierarchy.NewParse(len(g.model.Codebook.Words), len(h.Parts)), g.extractor.Fields[g.model.FirstLevel:]
	for level := range fields {
		var tokens hierarchy.TokenMap
		tokens.Peaks(&fields[level], nil, h.Peaks)
		parse.Run(&tokens, h.Parts)
		for _, weight := range g.model.Categories[category].PartWeights {
			for _, instance := range parse.Of(weight.Part) {
				if hierarchy.Support([]hierarchy.Occurrence{parse.Occurrence(&instance)}, weight.Frame, box) > 0 {
					trees = append(trees, newParseTree(parse, h.Parts, weight.Part, &instance))
				}
			}
		}
	}
	return trees
}

func (x categoryExplanation) drawParses(photo *image.RGBA) {
	for _, v := range x.views {
		for _, tree := range v.parses {
			tree.draw(photo, photo.Rect)
		}
	}
}
