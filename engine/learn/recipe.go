package learn

import (
	"cmp"
	"context"
	"slices"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/learn/internal/background"
	"seelatch/engine/learn/internal/calibrate"
	"seelatch/engine/learn/internal/classify"
	"seelatch/engine/learn/internal/features"
	"seelatch/engine/learn/internal/hierarchy"
	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/localize"
	"seelatch/engine/learn/internal/paper"
	"seelatch/engine/learn/internal/rectify"
	"seelatch/engine/learn/internal/samples"
	"seelatch/engine/learn/internal/selftrain"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// result is what a recipe makes.
type result struct {
	model      model.Model
	set        samples.Set // the user's photos with the boxes that were found, and then any that training made
	scene      *background.Scene
	sources    []localize.Source   // of each category's boxes
	evidence   []pipeline.Evidence // of each photo, by classifiers that never saw it
	lookAlikes []bool              // whether something like each category stands in the empty scene
	warnings   []string
}

// gridRecipe trains the default and the accurate preset. docs/method.md follows it.
func gridRecipe(ctx context.Context, j *job.Job, p *params.Params, opt Options, photos loader) (*result, error) {
	found, err := readAtWorkingSize(ctx, j, p, opt, photos)
	if err != nil {
		return nil, err
	}
	in, sources, err := findObjects(ctx, found, opt)
	if err != nil {
		return nil, err
	}
	space, categories, regressors, err := fitClassifiers(ctx, in)
	if err != nil {
		return nil, err
	}
	r := &result{model: space.Model, set: in.Set, scene: found.Scene, sources: sources}
	r.model.Categories, r.model.BoxRegressor = categories[samples.All], regressors[samples.All]
	r.lookAlikes, err = classify.LookAlikes(ctx, in, categories[samples.All])
	if err != nil {
		return nil, err
	}
	r.set, err = classify.WithHarderCopies(ctx, in, r.model.Discriminates())
	if err != nil {
		return nil, err
	}
	set := r.set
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
	heldOut := &calibrate.Input{Params: p.Calibration, Set: set, Evidence: r.evidence, Guessed: r.from(localize.FromRelevance)}
	if in.FixedCamera {
		heldOut.Params.Box.Precision[model.Context] = calibrate.Held // a box must count the same in a crowd as alone
	}
	r.model.Categories = calibrate.Fit(heldOut, r.model)
	if !in.FixedCamera {
		r.model.Search.Voted = calibrate.Voted(heldOut, &r.model)
	}
	r.model.Search.Verified = calibrate.Verified(&p.Calibration.Voted, &r.model)
	r.model.Upright, err = uprightRecipe(ctx, in, &r.model)
	return r, err
}

// readAtWorkingSize reads the photos and subtracts their background. Unless a size is given, it does so again at a larger one if the objects are small.
func readAtWorkingSize(ctx context.Context, j *job.Job, p *params.Params, opt Options, photos loader) (*localize.Input, error) {
	read := func(size int) (*localize.Input, error) {
		set, err := photos.load(ctx, j, size)
		if err != nil {
			return nil, err
		}
		set, scene, err := background.Subtract(ctx, j, p, set)
		if err != nil {
			return nil, err
		}
		return &localize.Input{Job: j, Params: p, Set: set, Scene: scene}, checkNegatives(set)
	}
	in, err := read(cmp.Or(opt.Size, p.Size.Least))
	if err != nil || opt.Size != 0 {
		return in, err
	}
	boxed, _, err := localize.Annotate(ctx, in, localize.Difference{})
	size := classify.WorkingSize(&p.Size, boxed)
	// Unless the camera is fixed, the next objects will have other sizes, and a near miss is not worth slower frames.
	if err != nil || size == p.Size.Least || !in.Scene.Fixed && size < p.Size.LeastRaised {
		return in, err
	}
	return read(size)
}

// findObjects gives every labelled photo its boxes, and learns the words from them.
func findObjects(ctx context.Context, in *localize.Input, opt Options) (*classify.Input, []localize.Source, error) {
	relevance := new(localize.Relevance)
	if opt.Hierarchy {
		relevance.Extend = hierarchy.Propose
	}
	boxed, sources, err := localize.Annotate(ctx, in,
		localize.Difference{},
		localize.Examples{},
		localize.Pattern{Baseline: relevance},
		relevance,
	)
	if err != nil {
		return nil, nil, err
	}
	out := &classify.Input{Job: in.Job, Params: in.Params, Set: boxed, FixedCamera: in.Scene.Fixed}
	out.Space, err = features.Learn(ctx, in.Job, in.Params, boxed)
	if err != nil {
		return nil, nil, err
	}
	out.Turns, err = classify.Turns(ctx, out)
	if err != nil {
		return nil, nil, err
	}
	out.Set, err = selftrain.Complete(ctx, *out, in.Scene)
	return out, sources, err
}

// fitClassifiers returns the space of a model that lacks only its categories and its regressor, and those for each fold.
func fitClassifiers(ctx context.Context, in *classify.Input) (
	_ *features.Space, categories samples.ByFold[[]model.Category], regressors samples.ByFold[model.BoxRegressor], err error,
) {
	windows, voteLevel := classify.Windows(in)
	m := in.Space.Model
	m.Skipped = classify.SkippedLevels(in, windows)
	in.Space = in.Space.With(in.Job, m)
	frames, err := classify.Context(ctx, in, voteLevel)
	if err != nil {
		return
	}
	m.FirstLevel, m.Context = frames.FirstLevel, frames.Scores
	in.Space = in.Space.With(in.Job, m)
	m.Scene, m.OtherScenes, err = classify.Scenes(ctx, in)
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
	if err != nil {
		return
	}
	categories, err = classify.Discriminants(ctx, in, categories, regressors)
	return in.Space, categories, regressors, err
}

// uprightRecipe trains the second look at slender objects, if there is to be one.
func uprightRecipe(ctx context.Context, outer *classify.Input, m *model.Model) (*model.Upright, error) {
	j, p := outer.Job, *outer.Params
	if p.Rectify.Patches == 0 {
		return nil, nil
	}
	patches, err := rectify.Draw(ctx, j, &p, outer.Set)
	if err != nil || patches == nil {
		return nil, err
	}
	p.Augment.TurnShare, p.Calibration.Box.Precision[model.Context] = 0, calibrate.Held
	in := &classify.Input{Job: j, Params: &p, Set: patches.Set, Turns: make([]bool, len(patches.Names))}
	in.Space, err = features.Learn(ctx, j, &p, in.Set)
	if err != nil {
		return nil, err
	}
	space, categories, regressors, err := fitClassifiers(ctx, in)
	if err != nil {
		return nil, err
	}
	evidence, err := calibrate.HeldOut(ctx, j, in.Set, space, categories, regressors)
	if err != nil {
		return nil, err
	}
	u := &model.Upright{Model: space.Model, Width: patches.Width, Scale: float32(patches.Scale)}
	u.Categories, u.BoxRegressor = categories[samples.All], regressors[samples.All]
	u.Categories = calibrate.Fit(&calibrate.Input{Params: p.Calibration, Set: in.Set, Evidence: evidence}, u.Model)
	for c, category := range u.Categories {
		u.Categories[c] = calibrate.WithThreshold(category, m.Categories[m.CategoryNumber(category.Name)].Threshold)
	}
	return u, nil
}

// paperRecipe trains Ommer and Buhmann's own model.
func paperRecipe(ctx context.Context, j *job.Job, p *params.Params, opt Options, photos loader) (*result, error) {
	set, err := photos.load(ctx, j, cmp.Or(opt.Size, p.Size.Least))
	if err != nil {
		return nil, err
	}
	if err := checkNegatives(set); err != nil {
		return nil, err
	}
	learned, err := paper.Learn(ctx, j, p, set)
	if err != nil {
		return nil, err
	}
	r := &result{model: learned.Model, set: learned.Set, evidence: learned.Evidence, scene: new(background.Scene)}
	r.sources, r.lookAlikes = slices.Repeat([]localize.Source{localize.FromRelevance}, len(set.Names)), make([]bool, len(set.Names))
	calibration := p.Calibration
	calibration.Frame, calibration.Box = p.Paper.Prior, p.Paper.Prior
	r.model.Categories = calibrate.Fit(&calibrate.Input{Params: calibration, Set: r.set, Evidence: r.evidence}, r.model)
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
