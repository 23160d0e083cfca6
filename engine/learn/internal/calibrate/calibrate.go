// Package calibrate fits confidences and thresholds to what models say of photos that they never saw.
package calibrate

import (
	"context"
	"slices"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/learn/internal/features"
	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// HeldOut runs every photo through the classifiers of its fold.
func HeldOut(ctx context.Context, j *job.Job, set samples.Set, space *features.Space,
	categories samples.ByFold[[]model.Category], regressors samples.ByFold[model.BoxRegressor],
) ([]pipeline.Evidence, error) {
	evidence := make([]pipeline.Evidence, len(set.Photos))
	return evidence, j.Each(ctx, "Checking held-out photos", len(set.Photos), func(worker, i int) {
		pipe, photo := space.Pipelines[worker], &set.Photos[i]
		pipe.Extract(photo.Picture)
		evidence[i] = pipe.Locate(categories[photo.Fold], &regressors[photo.Fold]).Clone()
	})
}

// Input is held-out evidence, and the truth to judge it by.
type Input struct {
	Params   params.Calibration
	Set      samples.Set
	Evidence []pipeline.Evidence // of each photo
	Guessed  []int               // the categories whose boxes were mostly chosen by relevance
}

// Fit returns a model's categories with their calibrations and thresholds.
func Fit(in *Input, m model.Model) []model.Category {
	m.Categories = slices.Clone(m.Categories)
	inFrame, inBox := make([][]observation, len(m.Categories)), make([][]observation, len(m.Categories))
	for i := range in.Set.Photos {
		for c := range m.Categories {
			inFrame[c] = append(inFrame[c], observation{terms: in.Evidence[i].Frame[c], right: in.Set.Photos[i].Shows(c)})
			inBox[c] = append(inBox[c], judgeBoxes(&in.Set.Photos[i], c, &in.Evidence[i])...)
		}
	}
	frames, boxes := fitCalibrations(inFrame, in.Params.Frame), fitCalibrations(inBox, in.Params.Box)
	for c := range m.Categories {
		if in.Params.FrameContext && slices.Contains(in.Guessed, c) {
			boxes[c] = withContext(boxes[c], frames[c].Weights[model.Context], inBox[c])
		}
		m.Categories[c].InFrame, m.Categories[c].InBox = frames[c], boxes[c]
	}
	if in.Params.LabelSmoothing {
		for n, observations := range judgeReported(in, &m) {
			category := &m.Categories[in.Guessed[n]]
			category.InBox = withLabelSmoothing(category.InBox, observations)
		}
	}
	for c, tally := range Match(in.Set, in.Evidence, &m) {
		m.Categories[c].Threshold = chooseThreshold(&in.Params, tally)
	}
	return m.Categories
}

// judgeReported judges the boxes of each guessed category that are left after non-maximum suppression.
func judgeReported(in *Input, m *model.Model) [][]observation {
	if len(in.Guessed) == 0 {
		return nil
	}
	observations := make([][]observation, len(in.Guessed))
	for i, evidence := range in.Evidence {
		evidence.Candidates = pipeline.Decide(slices.Clone(evidence.Candidates), m)
		for n, c := range in.Guessed {
			observations[n] = append(observations[n], judgeBoxes(&in.Set.Photos[i], c, &evidence)...)
		}
	}
	return observations
}

// observation is the terms of a box or a frame, and whether it held the category.
type observation struct {
	terms model.Terms
	right bool
	doubt float32 // the probability that a box which is taken for right is misplaced
}

// judgeBoxes judges a category's boxes in a photo. Where they are not all known, all that is known is that the best one should be right.
func judgeBoxes(photo *samples.Photo, category int, evidence *pipeline.Evidence) (observations []observation) {
	for _, candidate := range evidence.Candidates {
		if candidate.Category != category {
			continue
		}
		if !photo.Complete(category) {
			return []observation{{terms: evidence.Frame[category], right: true, doubt: doubt(photo, category)}}
		}
		hit := slices.IndexFunc(photo.Annotations, func(a samples.Annotation) bool { return a.Category == category && a.Box.IoU(candidate.Box) > 0.5 })
		if hit < 0 && !photo.Obscure(category, candidate.Box) || hit >= 0 && !photo.Annotations[hit].Difficult {
			observations = append(observations, observation{terms: candidate.Terms, right: hit >= 0})
		}
	}
	return observations
}

// doubt is the probability that the box which training found for a category is misplaced.
func doubt(photo *samples.Photo, category int) float32 {
	for _, a := range photo.Annotations {
		if a.Category == category && a.Found {
			return 1 - a.Certainty
		}
	}
	return 0
}
