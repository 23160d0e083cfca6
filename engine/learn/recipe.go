package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/learn/internal/calibrate"
	"seelatch/engine/learn/internal/classify"
	"seelatch/engine/learn/internal/features"
	"seelatch/engine/learn/internal/hierarchy"
	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/localize"
	"seelatch/engine/learn/internal/paper"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// result is what a recipe makes.
type result struct {
	model    model.Model
	set      samples.Set         // with the boxes that were found
	sources  []localize.Source   // of each category's boxes
	evidence []pipeline.Evidence // of each photo, by classifiers that never saw it
	warnings []string
}

// gridRecipe trains the default and the accurate preset. docs/method.md follows it.
func gridRecipe(ctx context.Context, j *job.Job, p *params.Params, opt Options, set samples.Set) (*result, error) {
	in, sources, err := findObjects(ctx, j, p, opt, set)
	if err != nil {
		return nil, err
	}
	set = in.Set
	space, categories, regressors, err := fitClassifiers(ctx, in)
	if err != nil {
		return nil, err
	}
	r := &result{model: space.Model, set: set, sources: sources}
	r.model.Categories, r.model.BoxRegressor = categories[samples.All], regressors[samples.All]
	r.evidence, err = calibrate.HeldOut(ctx, j, set, space, categories, regressors)
	if err != nil {
		return nil, err
	}
	if opt.Hierarchy {
		parts, err := hierarchy.Learn(ctx, &hierarchy.Input{Job: j, Set: set, Space: space}, categories, r.evidence)
		if err != nil {
			return nil, err
		}
		r.model.Hierarchy = parts.Hierarchy
		r.evidence, err = calibrate.HeldOut(ctx, j, set, space.With(j, r.model), parts.Categories, regressors)
		if err != nil {
			return nil, err
		}
		r.model.Hierarchy, r.model.Categories = parts.Pruned()
		r.warnings = parts.Warnings
	}
	if p.Verifier != nil {
		r.model.Verifier, r.evidence, err = paper.Verifier(ctx, j, p.Verifier, set, space.With(j, r.model), r.evidence)
		if err != nil {
			return nil, err
		}
	}
	r.model.Categories = calibrate.Fit(&calibrate.Input{
		Params: p.Calibration, Set: set, Evidence: r.evidence, Given: r.from(localize.FromUser), Guessed: r.from(localize.FromRelevance),
	}, r.model)
	r.warnings = append(r.advice(p), r.warnings...)
	return r, nil
}

// findObjects gives every labelled photo its boxes, and learns the words from them.
func findObjects(ctx context.Context, j *job.Job, p *params.Params, opt Options, set samples.Set) (*classify.Input, []localize.Source, error) {
	space, err := features.Learn(ctx, j, p, set, opt.Size)
	if err != nil {
		return nil, nil, err
	}
	changes, fixedCamera, err := localize.Changes(ctx, j, &p.Difference, set)
	if err != nil {
		return nil, nil, err
	}
	relevance := &localize.Relevance{Changes: changes}
	if opt.Hierarchy {
		relevance.Extend = hierarchy.Propose
	}
	boxed, sources, err := localize.Annotate(ctx, &localize.Input{Job: j, Params: p, Set: set, Space: space},
		localize.Pattern{Baseline: relevance, FixedCamera: fixedCamera},
		localize.Difference{Ranker: relevance},
		relevance,
	)
	if err == nil && len(localize.Unboxed(set)) > 0 {
		space, err = features.Learn(ctx, j, p, boxed, opt.Size)
	}
	return &classify.Input{Job: j, Params: p, Set: boxed, Space: space, FixedCamera: fixedCamera}, sources, err
}

// fitClassifiers returns the space of a model that lacks only its categories and its regressor, and those for each fold.
func fitClassifiers(ctx context.Context, in *classify.Input) (
	_ *features.Space, categories samples.ByFold[[]model.Category], regressors samples.ByFold[model.BoxRegressor], err error,
) {
	in.Turns, err = classify.Turns(ctx, in)
	if err != nil {
		return
	}
	windows, voteLevel := classify.Windows(in)
	frames, err := classify.Context(ctx, in, voteLevel)
	if err != nil {
		return
	}
	m := in.Space.Model
	m.FirstLevel, m.Context = frames.FirstLevel, frames.Scores
	in.Space = in.Space.With(in.Job, m)
	m.Scene, err = classify.Scene(ctx, in)
	if err != nil {
		return
	}
	in.Space = in.Space.With(in.Job, m)
	for fold := range categories {
		for c, name := range in.Set.Names {
			categories[fold] = append(categories[fold], model.Category{Name: name, Context: frames.Weights[fold][c], Template: model.Template{Windows: windows[c]}})
		}
	}
	categories, err = classify.Templates(ctx, in, categories)
	if err != nil {
		return
	}
	regressors, err = classify.Regressor(ctx, in, categories)
	return in.Space, categories, regressors, err
}

// paperRecipe trains Ommer and Buhmann's own model.
func paperRecipe(ctx context.Context, j *job.Job, p *params.Params, opt Options, set samples.Set) (*result, error) {
	learned, err := paper.Learn(ctx, j, p, set, opt.Size)
	if err != nil {
		return nil, err
	}
	r := &result{model: learned.Model, set: learned.Set, evidence: learned.Evidence, sources: slices.Repeat([]localize.Source{localize.FromRelevance}, len(set.Names))}
	calibration := p.Calibration
	calibration.Frame, calibration.Box = p.Paper.Prior, p.Paper.Prior
	r.model.Categories = calibrate.Fit(&calibrate.Input{Params: calibration, Set: r.set, Evidence: r.evidence}, r.model)
	for c := range set.Names {
		r.warnings = append(r.warnings, r.sizeWarning(p, c)...)
	}
	return r, nil
}

// from lists the categories whose boxes have a source.
func (r *result) from(source localize.Source) (categories []int) {
	for c := range r.sources {
		if r.sources[c] == source {
			categories = append(categories, c)
		}
	}
	return categories
}
