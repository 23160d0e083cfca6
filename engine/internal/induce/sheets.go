package induce

import (
	"image"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

// Peaks is what the search takes for a token.
var Peaks = model.Peaks{Strength: 0.22, Edges: 0.3}

// Scenery is what a fixed camera always sees, which would recur better than any object: the mean fields of
// the photos of each size. Those of unrelated photos come to next to nothing. The nil Scenery hides nothing.
type Scenery map[image.Point][]compose.Field

// NewScenery averages the pictures of each size that many of them have.
func NewScenery(pictures []*image.YCbCr, e *pipeline.Extractor) Scenery {
	const fewest = 6
	counts, scenery := map[image.Point]int{}, Scenery{}
	for _, picture := range pictures {
		counts[picture.Rect.Size()]++
	}
	for _, picture := range pictures {
		size := picture.Rect.Size()
		if counts[size] < max(fewest, len(pictures)/4) {
			continue
		}
		e.Extract(picture)
		if scenery[size] == nil {
			scenery[size] = make([]compose.Field, len(e.Fields))
		}
		for l, field := range e.Fields {
			mean := &scenery[size][l]
			mean.Reshape(field.Grid, field.Dims)
			simd.AddScaled(mean.Values, field.Values, 1/float32(counts[size]))
		}
	}
	return scenery
}

// Sheets extracts a picture, and returns the tokens of each level that stand out from the scenery.
func (s Scenery) Sheets(picture *image.YCbCr, e *pipeline.Extractor) (sheets []hierarchy.Sheet) {
	e.Extract(picture)
	var sheet hierarchy.Sheet
	for l := range e.Fields {
		var usual *compose.Field
		if fields := s[picture.Rect.Size()]; fields != nil {
			usual = &fields[l]
		}
		if e.Fields[l].Values != nil {
			sheet.Peaks(&e.Fields[l], usual, Peaks)
			sheets = append(sheets, hierarchy.Sheet{Grid: sheet.Grid, Tokens: slices.Clone(sheet.Tokens)})
		}
	}
	return sheets
}
