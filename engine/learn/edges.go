package learn

import (
	"context"
	"math"
	"slices"

	"seelatch/engine/internal/dense"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/simd"
	"seelatch/engine/internal/verify"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const (
	// edgeViews pictures give edgeBoxes boxes each, at most.
	edgeViews, edgeBoxes = 500, 8
	edgeJitter           = 0.15
	// edgeOverlap is the least that a box must have with an object to be moved onto it.
	edgeOverlap = 0.35
	// edgeRidge is for each box, with 100 objects. It falls with the root of their number.
	edgeRidge = 0.15
)

// misfit is a box that lies badly on an object.
type misfit struct {
	values []float32
	moves  verify.Sides
	fold   int
}

// learnEdges fits the moves that take a box onto an object. All categories share them: where a thing ends looks much
// the same for each, and 30 photos are too few to learn it from.
func (t *trainer) learnEdges(ctx context.Context) error {
	var photos []int
	objects := 0
	for i := range t.examples {
		if marks := len(t.examples[i].marks); marks > 0 {
			photos, objects = append(photos, i), objects+marks
		}
	}
	found := make([][]misfit, min(rounds*len(photos), edgeViews))
	err := t.each(ctx, t.begin("Learning edges", len(found)), len(found), func(worker, i int) {
		e, r := &t.examples[photos[i*len(photos)/len(found)]], t.random(edgeStream, i)
		m := miner{trainer: t, eye: t.eyes[worker], example: nthVariant(i%rounds, t.turnable(e), r).of(e), random: r}
		found[i] = m.misfits()
	})
	if err != nil {
		return err
	}
	t.fitEdges(slices.Concat(found...), float32(edgeRidge*math.Sqrt(100/float64(min(objects+1, edgeViews)))))
	return nil
}

// misfits returns boxes that the held-out vote puts forward, and true ones that are moved at random.
func (m *miner) misfits() (found []misfit) {
	marks := m.example.marks
	add := func(box geom.Box, category int) {
		var nearest mark
		for _, mk := range marks {
			if mk.category == category && mk.box.IoU(box) > nearest.box.IoU(box) {
				nearest = mk
			}
		}
		if !nearest.difficult && nearest.box.IoU(box) >= edgeOverlap {
			found = append(found, misfit{slices.Clone(m.eye.Sides(box)), verify.Moves(box, nearest.box), m.example.fold})
		}
	}
	m.eye.Extract(m.example.picture)
	for _, c := range m.eye.Locate(m.trainer.heldOut[m.example.fold], nil).Candidates {
		if len(found) < edgeBoxes/2 {
			add(c.Box, c.Category)
		}
	}
	for range edgeBoxes - len(found) {
		mk := marks[m.random.IntN(len(marks))]
		add(m.jittered(mk.box, edgeJitter), mk.category)
	}
	return found
}

func (t *trainer) fitEdges(misfits []misfit, ridge float32) {
	size := model.SidesSize(t.model.Dims())
	rows, mean := make([]float32, 0, len(misfits)*size), make([]float32, size)
	for _, m := range misfits {
		rows = append(rows, m.values...)
	}
	dense.Mean(mean, rows)
	for row := range slices.Chunk(rows, size) {
		simd.AddScaled(row, mean, -1)
	}
	problem := fit.NewDual(rows, size, t.workers)
	t.workers.Run(folds+1, func(_, n int) {
		edges, fold := &t.model.BoxRegressor, folds-n // the largest fit first
		if fold < folds {
			edges = &t.heldOutEdges[fold]
		}
		var taught []int
		for i, m := range misfits {
			if m.fold != fold {
				taught = append(taught, i)
			}
		}
		solution := problem.Solve(taught, ridge*float32(len(taught)), len(edges), func(row, side int) float32 { return misfits[row].moves[side] })
		for side := range edges {
			weights, bias := solution.Weights(side)
			edges[side] = model.Linear{Weights: weights, Bias: bias - simd.Dot(weights, mean)}
		}
	})
}
