package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/shape"
	"seelatch/internal/ablation"
	"seelatch/internal/model"
)

// paperTrainer learns Ommer and Buhmann's own model: Algorithms 3 and 5, and the classifiers of Eq. 16.
type paperTrainer struct {
	bindingTrainer
	settings   ablation.Settings
	sceneRidge float32
	paper      *model.Paper
	scenes     []shape.Scene     // of each example
	analysers  []*shape.Analyser // one for each worker, round its binder
}

// withoutBoxes keeps only the labels of any boxes: the method finds the objects for itself.
func withoutBoxes(photos []Photo) []Photo {
	photos = slices.Clone(photos)
	for i, photo := range photos {
		photos[i].Labels, photos[i].Boxes = labelsOf(photo), nil
	}
	return photos
}

func (t *trainer) learnPaper(ctx context.Context) error {
	paper := &model.Paper{Several: slices.ContainsFunc(t.examples, func(e example) bool { return len(e.labels) != 1 })}
	t.model.Paper = paper
	p := &paperTrainer{bindingTrainer: bindingTrainer{trainer: t, kernels: &paper.Kernels}, settings: ablation.From(ctx), paper: paper}
	p.chooseBudget()
	locate := p.learnOneObject
	if paper.Several {
		locate = p.learnSeveralObjects
	}
	for _, step := range []func(context.Context) error{p.learnWords, p.learnLandmarks, p.observe, p.learnScenes, p.learnPresence, locate, p.check} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	paper.Shape = p.shapes[folds]
	return nil
}

func (p *paperTrainer) chooseBudget() {
	p.budget = bindingBudget{landmarks: 512, relevanceLandmarks: 128, shapeLandmarks: 512, pairLandmarks: 512, fall: 0.5, spacing: 0.75, ridge: 0.1, pairRidge: 0.3}
	p.sceneRidge = 0.1
	if p.paper.Several {
		// Cluttered scenes are mostly noise.
		p.budget.ridge, p.budget.pairRidge, p.sceneRidge = 0.5, 1, 0.5
	}
	if p.separate = p.settings.Separate; p.separate {
		// Single compositions are many more rows, so each has to be shorter.
		p.budget.shapeLandmarks, p.budget.ridge = 128, 0.3
	}
}

// viewOf returns a whole photo, with no category or place.
func (p *paperTrainer) viewOf(photo int) view {
	return view{scene: &p.scenes[photo], labels: p.examples[photo].labels, fold: p.examples[photo].fold}
}

// analyse turns a worker's analyser to a view's scene, under the classifiers that never saw it.
func (p *paperTrainer) analyse(worker int, v *view) *shape.Analyser {
	a := p.analysers[worker]
	a.Begin(v.scene, &p.shapes[v.fold])
	return a
}

// check calibrates on what each photo says to the classifiers that never saw it.
func (p *paperTrainer) check(ctx context.Context) error {
	p.evidence = make([]pipeline.Evidence, len(p.examples))
	err := p.each(ctx, p.begin("Checking held-out photos", len(p.examples)), len(p.examples), func(worker, i int) {
		seen := p.analyse(worker, new(p.viewOf(i))).Evidence()
		p.evidence[i] = pipeline.Evidence{Frame: slices.Clone(seen.Frame), Candidates: slices.Clone(seen.Candidates)}
		for _, v := range p.views {
			if e := &p.examples[i]; v.scene == &p.scenes[i] && e.shows(v.category) {
				// Doubt would have training ask for boxes, which this method ignores.
				e.marks = append(e.marks, mark{category: v.category, box: v.scene.Box(v.place), found: true, certainty: 1})
			}
		}
	})
	if err != nil {
		return err
	}
	for c := range p.sources {
		p.sources[c] = fromRelevance
	}
	// The terms are log odds already, and say much the same.
	belief := prior{mean: model.Terms{model.Context: 0.3, model.Compositions: 0.6, model.Pairs: 0.2}}
	p.fitConfidences(belief, belief)
	return nil
}
