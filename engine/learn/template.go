package learn

import (
	"context"
	"image"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	// rounds is one of random wrong windows, and then those of hard ones. Each sees another variant of the photos.
	rounds       = 8
	templateCost = 0.1
	// A round looks at no more photos than these, with a batch's categories and without.
	positivePhotos, negativePhotos = 1000, 400
	// negativesRound is how many wrong windows a round may add. With a few hundred, the fit never settles on a hard category.
	negativesRound = 4000
	// What one category keeps in memory between rounds.
	mostWindows, mostBags = 10_000, 6000
	// The constants that carry the biases. A smaller one holds its bias nearer to 0.
	windowBias, levelBias = 0.3, 0.5
	clutterShare          = 0.4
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
	photos = photos[:min(len(photos), positivePhotos)]
	room := max(negativePhotos-len(photos)*(len(batch)-1)/len(batch), negativePhotos/4)
	return append(photos, others[:min(len(others), room)]...)
}

// teach adds one round's samples to each pupil's lesson, and fits it again.
func (t *trainer) teach(ctx context.Context, step *progress, batch []*pupil, round int) error {
	photos := t.roundPhotos(batch, round)
	quota := min(max(negativesRound/len(photos), 1), 20)
	found := make([]harvest, len(photos)*len(batch))
	err := t.each(ctx, step, len(photos), func(worker, i int) {
		r := t.random(variantStream, photos[i], round)
		e := &t.examples[photos[i]]
		v := nthVariant(round, t.turnable(e), r)
		// A fixed camera is left on as the light fails.
		if t.fixedCamera && round >= 2 && r.IntN(2) == 0 {
			v.grain = mostGrain * r.Float64()
		}
		m := miner{trainer: t, eye: t.eyes[worker], example: v.of(e), random: r, quota: quota}
		// Background photos are much alike, so later rounds get more from some of them with clutter added.
		if len(e.labels) == 0 && round >= 2 && r.Float64() < clutterShare {
			m.example = &example{picture: clutter(m.example.picture, 3<<r.IntN(7), r)}
		}
		m.eye.Extract(m.example.picture)
		for b, p := range batch {
			found[i*len(batch)+b] = m.harvest(p)
		}
	})
	if err != nil {
		return err
	}
	return t.each(ctx, step, len(batch), func(_, b int) {
		p := batch[b]
		for i, photo := range photos {
			for _, sample := range found[i*len(batch)+b].windows {
				p.lesson.add(sample, t.examples[photo].fold)
			}
			for _, sample := range found[i*len(batch)+b].bags {
				p.bags.add(sample, t.examples[photo].fold)
			}
		}
		p.lesson.balance(templateCost)
		p.template = t.fitTemplate(p, p.lesson.samples)
		r := t.random(miningStream, p.category, round, 1)
		p.lesson.thin(mostWindows, r)
		p.lesson.balance(templateCost)
		p.bags.balance(bagsCost)
		p.bags.thin(mostBags, r)
	})
}

func (t *trainer) fitTemplate(p *pupil, samples []fit.Sample) model.Template {
	size := t.whitener.Size
	weights := fit.Hinge(samples, size+extras, t.random(fitStream, p.category))
	template := model.Template{Windows: slices.Clone(p.template.Windows)}
	var bias float32
	template.Weights, bias = t.templateWeights(weights[:size])
	bias += weights[size]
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

// looks is the whitened grid of compositions under a window, in the eye's last picture.
func (t *trainer) looks(eye eye, level int, window image.Rectangle) []float32 {
	pooled, looks := make([]float32, model.GridCells*t.model.Dims()), make([]float32, t.whitener.Size, t.whitener.Size+extras)
	eye.Pooler.Pool(pooled, &eye.Fields[level], window)
	t.whitener.Apply(looks, pooled)
	return looks
}

// templateWeights turns weights for looks into those of a vote, and the bias that goes with them.
func (t *trainer) templateWeights(forLooks []float32) (weights []float32, bias float32) {
	cells, bias := t.whitener.Fold(forLooks)
	dims, weights := t.model.Dims(), make([]float32, len(cells))
	for i, w := range cells {
		weights[i%dims*model.GridCells+i/dims] = w
	}
	return weights, bias
}
