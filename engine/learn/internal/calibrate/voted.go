package calibrate

import (
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// Voted returns how few categories context may pick to vote on, while nearly every object that is found stays so.
func Voted(in *Input, m *model.Model) int {
	p := &in.Params.Voted
	var ranks []int // by context, of the category of each object that is found
	for c, tally := range Match(in.Set, in.Evidence, m) {
		for _, box := range tally.Boxes {
			if !box.Right || fit.Sigmoid(box.LogOdds) < float64(m.Categories[c].Threshold) {
				continue
			}
			frame, rank := in.Evidence[box.Photo].Frame, 0
			for _, other := range frame {
				if other[model.Context] >= frame[c][model.Context] {
					rank++
				}
			}
			ranks = append(ranks, rank)
		}
	}
	// Photos of one thing each say nothing of how many will be in view at once.
	least := p.LeastIfAlone
	if most := in.Set.MostLabels(); most > 1 {
		least = max(p.Least, most+1)
	}
	if len(ranks) > 0 {
		slices.Sort(ranks)
		least = max(least, ranks[int(p.Recall*float64(len(ranks)))])
	}
	return min(least, m.Search.Voted)
}

// Verified shares a frame's weak boxes out among the categories that are voted on.
func Verified(p *params.Voted, m *model.Model) int {
	return min(max(p.Verified/min(len(m.Categories), m.Search.Voted), p.LeastVerified), m.Search.Verified)
}
