package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/dense"
	"seelatch/engine/internal/harris"
	"seelatch/engine/internal/nkda"
	"seelatch/engine/internal/shape"
	"seelatch/internal/model"
)

// bindingTrainer learns the classifiers of a shape.Binder, for the paper's model and for stage 6 alike.
type bindingTrainer struct {
	*trainer
	budget    bindingBudget
	kernels   *model.Kernels
	landmarks []float32 // their kernels against each other
	views     []view
	binders   []*shape.Binder        // one for each worker
	shapes    [folds + 1]model.Shape // as learned without each fold, and last from all photos
	// separate trains on single compositions and pairs. Otherwise weights are fitted jointly, to the sums that Eq. 16 takes.
	separate bool
}

// bindingBudget sizes the classifiers, and says how smooth they are.
type bindingBudget struct {
	landmarks          int
	relevanceLandmarks int     // the first of them, which relevance uses
	shapeLandmarks     int     // likewise P(c | g, s)
	pairLandmarks      int     // likewise pairs
	fall               float32 // of the kernel between compositions: see nkda.NewLandmarks
	spacing            float32
	ridge, pairRidge   float32
}

// view is a place in a scene where a category is sought. It need not be there.
type view struct {
	scene    *shape.Scene
	labels   []int // the categories that the scene shows
	fold     int
	category int
	place    shape.Place
}

// The uses of random numbers in the kernel classifiers.
const (
	landmarkStream stream = 100 + iota
	viewStream
	sampleStream
)

// offsetFall is to the kernel between the offsets of pairs what fall is to that between compositions.
const offsetFall = 1

// specimen is the compositions of one scene, before they are standardised.
type specimen struct {
	candidates []harris.Candidate
	values     []float32
}

// chooseLandmarks draws two compositions from each specimen in turn. It returns the z-scores of all their compositions.
func (b *bindingTrainer) chooseLandmarks(specimens []specimen, dims int, r *rand.Rand) model.ZScores {
	var all, points, offsets []float32
	for _, s := range specimens {
		all = append(all, s.values...)
	}
	z := standardise(all, dims)
	for m := range b.budget.landmarks / 2 {
		s := specimens[m%len(specimens)]
		first, second := r.IntN(len(s.candidates)), r.IntN(len(s.candidates))
		for _, j := range []int{first, second} {
			points = append(points, s.values[j*dims:][:dims]...)
			z.Apply(points[len(points)-dims:])
		}
		offset := s.candidates[first].At.Sub(s.candidates[second].At)
		offsets = append(offsets, float32(offset.X), float32(offset.Y), float32(-offset.X), float32(-offset.Y))
	}
	*b.kernels = model.Kernels{
		Compositions: nkda.NewLandmarks(points, dims, b.budget.fall), Spacing: b.budget.spacing,
		Pairs: nkda.NewLandmarks(offsets[:2*b.budget.pairLandmarks], 2, offsetFall),
	}
	b.landmarks = nkda.NewKernel(b.kernels.Compositions, dims).Apply(nil, points)
	return z
}

// standardise gives each column a mean of 0 and, unless it hardly varies, a variance of 1.
func standardise(rows []float32, dims int) model.ZScores {
	z := model.ZScores{Mean: make([]float32, dims), Scale: make([]float32, dims)}
	dense.Mean(z.Mean, rows)
	for row := range slices.Chunk(rows, dims) {
		for d, v := range row {
			z.Scale[d] += (v - z.Mean[d]) * (v - z.Mean[d])
		}
	}
	for d, squares := range z.Scale {
		z.Scale[d] = float32(1 / math.Sqrt(max(float64(squares)/float64(len(rows)/dims), 1e-5)))
	}
	return z
}

// basis spans the first landmarks.
func (b *bindingTrainer) basis(size int) *nkda.Basis {
	return nkda.NewBasis(b.landmarks, b.budget.landmarks, size, b.workers)
}

// look turns a worker's binder to a view, under the classifiers that never saw it.
func (b *bindingTrainer) look(worker int, v *view) *shape.Binder {
	binder := b.binders[worker]
	binder.Begin(v.scene, &b.shapes[v.fold])
	binder.Move(v.place)
	return binder
}

func (b *bindingTrainer) eachView(ctx context.Context, step string, task func(worker, view int)) error {
	return b.each(ctx, b.begin(step, len(b.views)), len(b.views), task)
}

// keep stores one classifier's banks, a fold each and then that of all photos.
func (b *bindingTrainer) keep(banks []model.Bank, in func(*model.Shape) *model.Bank) {
	for i := range banks {
		*in(&b.shapes[i]) = banks[i]
	}
}

// sought lists the categories whose relevance counts in a view, to which the worker's binder has been turned.
type sought func(worker int, v *view) []int

func ownCategory(_ int, v *view) []int { return []int{v.category} }

// learnCompositions learns P(c | g, s) from the compositions that detection would find relevant.
func (b *bindingTrainer) learnCompositions(ctx context.Context, categories sought) error {
	dims, rows := model.GridCells*b.budget.shapeLandmarks, make([][]float32, len(b.views))
	err := b.eachView(ctx, "Learning shapes", func(worker, i int) {
		binder := b.look(worker, &b.views[i])
		rows[i] = b.rows(binder.Relevant(categories(worker, &b.views[i])), dims, binder.Features)
	})
	if err == nil {
		b.keep(b.classify(b.basis(b.budget.shapeLandmarks), b.views, rows, dims, b.budget.ridge), func(s *model.Shape) *model.Bank { return &s.Compositions })
	}
	return err
}

// learnPairs learns the relevance of pairs (Eq. 8) by Algorithm 3, and then P(c | g, g′, r) from those that detection would choose.
func (b *bindingTrainer) learnPairs(ctx context.Context, categories sought) error {
	dims, basis := b.budget.pairLandmarks, nkda.NewPairBasis(b.landmarks, b.budget.landmarks, &b.kernels.Pairs, b.workers)
	banks, err := b.teachRelevance(ctx, relevanceLesson{step: "Learning pairs", basis: basis, dims: dims, sift: true, rows: func(worker int, v *view) []float32 {
		_, features := b.look(worker, v).DrawPairs()
		return features
	}})
	if err != nil {
		return err
	}
	b.keep(banks, func(s *model.Shape) *model.Bank { return &s.PairRelevance })

	rows := make([][]float32, len(b.views))
	err = b.eachView(ctx, "Learning pairs", func(worker, i int) {
		binder := b.look(worker, &b.views[i])
		binder.DrawPairs()
		rows[i] = b.rows(binder.RelevantPairs(categories(worker, &b.views[i])), dims, binder.PairFeatures)
	})
	if err == nil {
		b.keep(b.classify(basis, b.views, rows, dims, b.budget.pairRidge), func(s *model.Shape) *model.Bank { return &s.Pairs })
	}
	return err
}

// rows returns what a view teaches: the mean features of its relevant compositions or pairs, or a row each for some of them.
func (b *bindingTrainer) rows(relevant []int, dims int, features func(dst []float32, of ...int)) []float32 {
	const separateRows = 40_000
	if !b.separate || len(relevant) == 0 {
		row := make([]float32, dims)
		features(row, relevant...)
		return row
	}
	picked := spread(len(relevant), separateRows/len(b.views)+1)
	rows := make([]float32, len(picked)*dims)
	for i, j := range picked {
		features(rows[i*dims:][:dims], relevant[j])
	}
	return rows
}

// classify fits a multi-class discriminant to rows of features from each view. A row stands for all that its scene shows.
func (b *bindingTrainer) classify(basis *nkda.Basis, views []view, rows [][]float32, dims int, ridge float32) []model.Bank {
	none := len(b.model.Categories)
	lesson := &nkda.Lesson{Rows: slices.Concat(rows...), Dims: dims, Classes: none + 1, Folds: folds}
	for i, v := range views {
		if len(v.labels) == 0 {
			v.labels = []int{none}
		}
		for range len(rows[i]) / dims {
			lesson.Labels, lesson.Fold = append(lesson.Labels, v.labels), append(lesson.Fold, v.fold)
		}
	}
	clear(rows)
	return basis.MultiClass(lesson, ridge)
}

func perWorker[T any](t *trainer, build func() T) []T {
	all := make([]T, t.workers.Size())
	for i := range all {
		all[i] = build()
	}
	return all
}
