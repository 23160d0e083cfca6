package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/induce"
	"seelatch/internal/model"
)

// searchedPhotos bounds the photos that parts are learned from.
const searchedPhotos = 200

// partLimits bound each of training's searches for parts.
var partLimits = induce.Limits{Levels: 4, Parts: 256, Clusters: 32, Pairs: 200_000}

// tokens returns each photo's sheets. The nil scenery gives them as detection sees them.
func (t *trainer) tokens(ctx context.Context, scenery induce.MeanScene) ([][]hierarchy.TokenMap, error) {
	sheets := make([][]hierarchy.TokenMap, len(t.examples))
	return sheets, t.each(ctx, t.begin("Finding tokens", len(sheets)), len(sheets), func(worker, i int) {
		sheets[i] = scenery.TokenMaps(t.examples[i].picture, t.eyes[worker].Extractor)
	})
}

// searchParts searches the photos of all categories together, so that they share their parts.
func (t *trainer) searchParts(ctx context.Context, photos [][]hierarchy.TokenMap) ([]model.Pair, error) {
	var searched [][]hierarchy.TokenMap
	for _, i := range spread(len(photos), searchedPhotos) {
		searched = append(searched, photos[i])
	}
	found, err := induce.Search(ctx, searched, len(t.model.Codebook.Words), partLimits, t.workers)
	if err != nil {
		return nil, err
	}
	if met := found.Cuts.Describe(partLimits); met != "" {
		t.partWarnings = []string{"The search for parts met its bounds of " + met + ", so rare parts may be missing."}
	}
	return found.Parts, nil
}

// sight looks for every part in every photo.
func (t *trainer) sight(parts []model.Pair, sheets [][]hierarchy.TokenMap) []induce.Occurrences {
	parses := perWorker(t, func() *hierarchy.Parse { return hierarchy.NewParse(len(t.model.Codebook.Words), len(parts)) })
	photos := make([]induce.Occurrences, len(sheets))
	t.workers.Run(len(photos), func(worker, i int) {
		photos[i] = make(induce.Occurrences, len(parts))
		for level := range sheets[i] {
			parses[worker].Run(&sheets[i][level], parts)
			parses[worker].AppendOccurrences(photos[i])
		}
	})
	return photos
}

// pursueWithout learns weights from the cases of all folds but one.
func (t *trainer) pursueWithout(fold int, cases []induce.Case, photos []induce.Occurrences) []model.PartWeight {
	return induce.Pursue(slices.DeleteFunc(slices.Clone(cases), func(c induce.Case) bool { return t.examples[c.Photo].fold == fold }), photos)
}
