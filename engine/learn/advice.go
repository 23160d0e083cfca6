package learn

import (
	"fmt"
	"math"
	"slices"

	"seelatch/engine/internal/pyramid"
	"seelatch/engine/learn/internal/classify"
	"seelatch/engine/learn/internal/localize"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

func (r *result) advice(p *params.Params) (warnings []string) {
	for c := range r.set.Names {
		warnings = slices.Concat(warnings, r.sizeWarning(p, c), r.locationWarning(&p.Relevance, c))
	}
	return warnings
}

// sizeWarning is given when a quarter of a category's boxes are smaller than any window.
func (r *result) sizeWarning(p *params.Params, category int) []string {
	side, limit := classify.LowerQuartile(r.set, category), math.Sqrt(float64(p.Windows.SmallestArea))*pyramid.Step
	if side == 0 || side >= limit {
		return nil
	}
	advice := "Move the camera closer or crop the picture"
	if size := int(math.Ceil(float64(r.model.Size)*limit/side/32)) * 32; size <= model.MaxSize {
		advice += fmt.Sprintf(", or train with --size %d, which is slower", size)
	}
	return []string{fmt.Sprintf("%q is often only about %.0f px across at the working size, and things under %.0f px are easily missed. %s.",
		r.set.Names[category], side, limit, advice)}
}

// locationWarning is given when the boxes that training found for itself are often guesses.
func (r *result) locationWarning(p *params.Relevance, category int) []string {
	var certainty, count float32
	for _, photo := range r.set.Photos {
		for _, a := range photo.Annotations {
			if a.Category == category && a.Found {
				certainty, count = certainty+a.Certainty, count+1
			}
		}
	}
	// Certainty only compares the boxes within a photo, so it is high even where the labels mean nothing.
	unrecognised := r.sources[category] == localize.FromRelevance && r.heldOutAUC(category) < p.MinHeldOutAUC
	if len(r.set.Given(category)) > 0 || certainty >= p.MinCertainty*count && !unrecognised {
		return nil
	}
	return []string{fmt.Sprintf("Training could not tell well where %q is in its photos, so its boxes may be off. "+
		"Draw boxes on five of them, or take them from a fixed camera with background photos of the same scene.", r.set.Names[category])}
}

func (r *result) heldOutAUC(category int) float64 {
	return r.set.AUC(category, samples.Spread(len(r.evidence), len(r.evidence)), func(i int) float32 {
		return float32(r.model.Categories[category].InFrame.LogOdds(r.evidence[i].Frame[category]))
	})
}
