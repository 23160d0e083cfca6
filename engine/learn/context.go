package learn

import (
	"context"
	"math"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

var (
	contextCost     = float32(3)
	contextVariants = 4
	contextRidge    = 10.0
	contextBudget   = 6500
	bagScales       = [3]float32{0.25, 0.5, 1}
)

// learnContext fits each category's weights for the frame's bags, with all photos and without each fold.
func (t *trainer) learnContext(ctx context.Context) error {
	variants := min(max(contextBudget/len(t.examples), 1), contextVariants)
	count, categories := variants*len(t.examples), len(t.model.Categories)
	size, dims := model.ContextBags*t.model.Dims(), t.model.Dims()
	bags := make([][]float32, count)
	step := t.begin("Learning scenes", count+categories)
	err := t.each(ctx, step, count, func(worker, i int) {
		eye := t.eyes[worker]
		eye.Extract(nthVariant(i%variants, false, t.random(contextStream, i)).of(&t.examples[i/variants]).picture)
		bags[i] = make([]float32, size+simd.Lanes)
		copy(bags[i], eye.Context())
		bags[i][size] = 1 // for the bias
	})
	if err != nil {
		return err
	}
	var cells []float32
	for _, i := range spread(count*model.GridCells, 8000) {
		cells = append(cells, bags[i/model.GridCells][i%model.GridCells*dims:][:dims]...)
	}
	whitener := fit.NewWhitener(cells, dims, contextRidge)
	// Each of the three grids weighs the same in all.
	grids := func(values []float32, do func(rows []float32, scale float32)) {
		do(values[:model.GridCells*dims], bagScales[0])
		do(values[model.GridCells*dims:size-dims], bagScales[1])
		do(values[size-dims:size], bagScales[2])
	}
	t.workers.Run(count, func(_, i int) { grids(bags[i], whitener.Apply) })

	return t.each(ctx, step, categories, func(_, c int) {
		all := lesson{}
		for i, bag := range bags {
			e := &t.examples[i/variants]
			all.add(fit.Sample{X: bag, Positive: e.shows(c)}, e.fold)
		}
		all.balance(contextCost / float32(variants))
		linear := func(weights []float32) model.Linear {
			l := model.Linear{Weights: weights[:size], Bias: weights[size]}
			grids(weights, func(rows []float32, scale float32) { l.Bias += whitener.Fold(rows, scale) })
			return l
		}
		r := t.random(fitStream, c)
		t.model.Categories[c].Context = linear(fit.Hinge(all.samples, size+simd.Lanes, r))
		for fold := range folds {
			t.heldOut[fold][c].Context = linear(fit.Hinge(all.without(fold), size+simd.Lanes, r))
		}
	})
}

// lesson is the samples of one classifier, and the fold of the photo that each came from.
type lesson struct {
	samples []fit.Sample
	folds   []int
}

func (l *lesson) add(sample fit.Sample, fold int) {
	l.samples, l.folds = append(l.samples, sample), append(l.folds, fold)
}

func (l *lesson) without(fold int) []fit.Sample {
	var rest []fit.Sample
	for i, sample := range l.samples {
		if l.folds[i] != fold {
			rest = append(rest, sample)
		}
	}
	return slices.Clip(rest)
}

var balancePower = 0.25

// balance sets the costs, somewhat higher for the rarer class.
func (l *lesson) balance(cost float32) {
	positives := 1.0
	for _, s := range l.samples {
		if s.Positive {
			positives++
		}
	}
	tilt := float32(math.Pow((float64(len(l.samples))+2-positives)/positives, balancePower))
	for i := range l.samples {
		if l.samples[i].Cost = cost / tilt; l.samples[i].Positive {
			l.samples[i].Cost = cost * tilt
		}
	}
}
