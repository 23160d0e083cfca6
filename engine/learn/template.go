package learn

import (
	"context"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

var (
	// rounds is one of random wrong windows, and then those of hard ones. Each sees another variant of the photos.
	rounds       = 8
	templateCost = float32(0.5)
	// negativePhotos bounds how many photos without a category one round searches.
	negativePhotos = 400
	negativesRound = 600
	windowBias     = float32(0.1)
	clutterShare   = 0.4
	levelBias      = float32(0.3)
	sharedCells    = float32(0)
)

const (
	// batchSize bounds how many categories' samples are in memory.
	batchSize = 10
	// extras follow the pooled compositions in a sample: a constant for the bias, and one for the window's own.
	extras = (1 + model.MaxWindows + model.MaxLevel + 1 + simd.Lanes - 1) / simd.Lanes * simd.Lanes
)

// pupil is one category's template while it is being learned.
type pupil struct {
	category int
	template model.Template
	lesson   lesson
	bags     lesson
}

// learnTemplates fits the weights of Eq. 16 jointly, with all photos and without each fold.
func (t *trainer) learnTemplates(ctx context.Context) error {
	var pupils []*pupil
	for c := range t.model.Categories {
		pupils = append(pupils, &pupil{category: c, template: t.model.Categories[c].Template})
	}
	batches := slices.Collect(slices.Chunk(pupils, batchSize))
	total := 0
	for _, batch := range batches {
		total += rounds*(len(t.roundPhotos(batch, 0))+len(batch)) + (folds+1)*len(batch)
	}
	step := t.begin("Learning shapes", total)
	for _, batch := range batches {
		for round := range rounds {
			if err := t.teach(ctx, step, batch, round); err != nil {
				return err
			}
		}
		err := t.each(ctx, step, folds*len(batch), func(_, i int) {
			p, fold := batch[i/folds], i%folds
			t.heldOut[fold][p.category].Template = t.fitTemplate(p, p.lesson.without(fold))
		})
		if err != nil {
			return err
		}
		err = t.each(ctx, step, len(batch), func(_, b int) {
			p := batch[b]
			t.model.Categories[p.category].Template = p.template
			t.learnBags(p.category, &p.bags)
			*p = pupil{}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// roundPhotos lists the photos that show any of a batch's categories, and a changing choice of the others.
func (t *trainer) roundPhotos(batch []*pupil, round int) []int {
	var photos, others []int
	for _, i := range t.random(miningStream, batch[0].category, round).Perm(len(t.examples)) {
		if slices.ContainsFunc(batch, func(p *pupil) bool { return t.examples[i].shows(p.category) }) {
			photos = append(photos, i)
		} else {
			others = append(others, i)
		}
	}
	room := max(negativePhotos-len(photos)*(len(batch)-1)/len(batch), negativePhotos/4)
	return append(photos, others[:min(len(others), room)]...)
}

// teach adds one round's samples to each pupil's lesson, and fits it again.
func (t *trainer) teach(ctx context.Context, step *progress, batch []*pupil, round int) error {
	photos := t.roundPhotos(batch, round)
	quota := min(max(negativesRound/len(photos), 1), 20)
	found := make([][]pair, len(photos)*len(batch))
	err := t.each(ctx, step, len(photos), func(worker, i int) {
		r := t.random(variantStream, photos[i], round)
		e := &t.examples[photos[i]]
		m := miner{trainer: t, eye: t.eyes[worker], example: nthVariant(round, t.turnable(e), r).of(e), random: r, quota: quota}
		// Background photos are much alike, so later rounds get more from some of them with clutter added.
		if len(e.labels) == 0 && round >= 2 && r.Float64() < clutterShare {
			m.example = &example{picture: clutter(m.example.picture, 3<<r.IntN(7), r)}
		}
		m.eye.Extract(m.example.picture)
		for b, p := range batch {
			found[i*len(batch)+b] = m.samples(p)
		}
	})
	if err != nil {
		return err
	}
	return t.each(ctx, step, len(batch), func(_, b int) {
		p := batch[b]
		for i, photo := range photos {
			for _, sample := range found[i*len(batch)+b] {
				p.lesson.add(sample.window, t.examples[photo].fold)
				p.bags.add(sample.bags, t.examples[photo].fold)
			}
		}
		p.lesson.balance(templateCost)
		p.template = t.fitTemplate(p, p.lesson.samples)
	})
}

func (t *trainer) fitTemplate(p *pupil, samples []fit.Sample) model.Template {
	dims := t.model.Dims()
	size := model.GridCells * dims
	weights := fit.Hinge(samples, size+extras, t.random(fitStream, p.category))
	shareCells(weights[:size], dims)
	bias := weights[size] + t.whitener.Fold(weights[:size], 1.0/model.GridSide)
	template := model.Template{Weights: make([]float32, size), Windows: slices.Clone(p.template.Windows)}
	for i, w := range weights[:size] {
		template.Weights[i%dims*model.GridCells+i/dims] = w
	}
	for i := range template.Windows {
		template.Windows[i].Bias = bias + windowBias*weights[size+1+i]
	}
	for level := range template.Levels {
		for _, step := range weights[size+1+model.MaxWindows:][:level] {
			template.Levels[level] += levelBias * step
		}
	}
	return template
}

// shareCells adds some of the cells' mean to each, so that what is learned in one place counts a
// little in all. The map is symmetric, and so applies to samples and to weights alike.
func shareCells(cells []float32, dims int) {
	mean := make([]float32, dims)
	for cell := range slices.Chunk(cells, dims) {
		simd.AddScaled(mean, cell, 1.0/model.GridCells)
	}
	for cell := range slices.Chunk(cells, dims) {
		simd.AddScaled(cell, mean, sharedCells)
	}
}
