package learn

import (
	"cmp"
	"context"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/shape"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const (
	verifierSide, verifierFiner = 6, 1
	// verifierViews is about how many of the vote's boxes the verifier is taught with, besides the true ones.
	verifierViews = 2500
)

var verifierBudget = bindingBudget{landmarks: 128, relevanceLandmarks: 32, shapeLandmarks: 128, pairLandmarks: 128, fall: 1, spacing: 0.5, ridge: 1, pairRidge: 1}

// learnVerifier teaches stage 6 its compositions and pairs, from the true boxes and those that the
// held-out vote put forward. It adds their terms to the held-out evidence, and calibrates again.
func (t *trainer) learnVerifier(ctx context.Context) error {
	verifier := &model.Verifier{Side: verifierSide, Finer: verifierFiner}
	b := &bindingTrainer{trainer: t, budget: verifierBudget, kernels: &verifier.Kernels}
	boxes := make([][]taughtBox, len(t.examples))
	for i := range boxes {
		boxes[i] = t.taughtBoxes(i)
	}
	if err := b.learnBoxLandmarks(ctx, verifier); err != nil {
		return err
	}
	t.model.Verifier = verifier
	verifiers := perWorker(t, func() shape.Verifier { return shape.NewVerifier(t.model) })
	views := make([][]view, len(t.examples))
	err := t.each(ctx, t.begin("Describing boxes", len(views)), len(views), func(worker, i int) {
		sampler := verifiers[worker].Sampler
		sampler.Begin(t.fieldsOf(worker, i))
		for _, box := range boxes[i] {
			views[i] = append(views[i], view{new(sampler.Scene(box.box).Clone()), box.labels, t.examples[i].fold, box.category, sampler.Place})
		}
	})
	if err != nil {
		return err
	}
	b.views = slices.Concat(views...)
	for _, v := range verifiers {
		b.binders = append(b.binders, v.Binder)
	}
	if err := b.learnRelevance(ctx, true, false); err != nil {
		return err
	}
	if err := b.learnCompositions(ctx, ownCategory); err != nil {
		return err
	}
	if err := b.learnPairs(ctx, ownCategory); err != nil {
		return err
	}
	verifier.Shape = b.shapes[folds]
	err = t.each(ctx, t.begin("Verifying held-out boxes", len(t.examples)), len(t.examples), func(worker, i int) {
		verifiers[worker].Verify(&t.evidence[i], t.fieldsOf(worker, i), &b.shapes[t.examples[i].fold])
	})
	if err == nil {
		t.fitConfidences(framePrior, boxPrior)
	}
	return err
}

func (t *trainer) fieldsOf(worker, photo int) []compose.Field {
	t.eyes[worker].Extract(t.examples[photo].picture)
	return t.eyes[worker].Fields[t.model.FirstLevel:]
}

// learnBoxLandmarks draws the landmarks from the true boxes of random photos, and from photos that have none.
func (b *bindingTrainer) learnBoxLandmarks(ctx context.Context, verifier *model.Verifier) error {
	photos := b.random(landmarkStream).Perm(len(b.examples))
	// Those with boxes first.
	slices.SortStableFunc(photos, func(i, j int) int { return min(len(b.examples[j].marks), 1) - min(len(b.examples[i].marks), 1) })
	specimens := make([]specimen, min(len(photos), b.budget.landmarks/2))
	err := b.each(ctx, b.begin("Choosing landmarks", len(specimens)), len(specimens), func(worker, i int) {
		sampler, box := shape.NewSampler(verifier, b.model.Dims()), geom.Whole
		if marks := b.examples[photos[i]].marks; len(marks) > 0 {
			box = marks[b.random(landmarkStream, i).IntN(len(marks))].box
		}
		sampler.Begin(b.fieldsOf(worker, photos[i]))
		specimens[i] = specimen{sampler.Lattice, sampler.Compositions(box)}
	})
	if err == nil {
		verifier.Scores = b.chooseLandmarks(specimens, b.model.Dims(), b.random(sampleStream))
	}
	return err
}

// taughtBox is a box in which a category is sought, and the categories that it holds.
type taughtBox struct {
	box      geom.Box
	category int
	labels   []int
}

// taughtBoxes returns a photo's true boxes, and the strongest of the vote's that are clearly right or clearly wrong.
func (t *trainer) taughtBoxes(photo int) (boxes []taughtBox) {
	e := &t.examples[photo]
	for _, m := range e.marks {
		if !m.difficult {
			boxes = append(boxes, taughtBox{m.box, m.category, []int{m.category}})
		}
	}
	most := len(boxes) + verifierViews/len(t.examples) + 1
	candidates := slices.SortedStableFunc(slices.Values(t.evidence[photo].Candidates), func(a, b pipeline.Candidate) int {
		return cmp.Compare(b.Terms[model.Vote], a.Terms[model.Vote])
	})
	for _, c := range candidates {
		labels, unclear := holds(e, c.Box)
		// A photo without given boxes may show the category anywhere.
		if !unclear && len(boxes) < most && (slices.Contains(labels, c.Category) || !e.shows(c.Category) || e.given(c.Category)) {
			boxes = append(boxes, taughtBox{c.Box, c.Category, labels})
		}
	}
	if len(boxes) == 0 {
		boxes = append(boxes, taughtBox{box: geom.Whole, labels: e.labels})
	}
	return boxes
}

// holds returns the categories of the marks that a box lies on, and whether it nearly lies on any or on a difficult one.
func holds(e *example, box geom.Box) (labels []int, unclear bool) {
	for _, m := range e.marks {
		switch overlap := m.box.IoU(box); {
		case overlap > 0.55 && !m.difficult:
			labels = append(labels, m.category)
		case overlap > 0.4:
			unclear = true
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels), unclear
}
