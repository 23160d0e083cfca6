package induce

import (
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/hierarchy"
	"seelatch/internal/model"
)

// Peaks is what the search takes for a token.
var Peaks = model.Peaks{Strength: 0.22, Edges: 0.3}

// Sheets returns the tokens of each of a photo's fields. scenery is nil, or has a field for each.
func Sheets(fields, scenery []compose.Field) []hierarchy.Sheet {
	sheets := make([]hierarchy.Sheet, len(fields))
	var sheet hierarchy.Sheet
	for l := range fields {
		var usual *compose.Field
		if scenery != nil {
			usual = &scenery[l]
		}
		sheet.Peaks(&fields[l], usual, Peaks)
		sheets[l] = hierarchy.Sheet{Grid: sheet.Grid, Tokens: slices.Clone(sheet.Tokens)}
	}
	return sheets
}
