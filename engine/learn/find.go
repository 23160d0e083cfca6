package learn

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/geom"
	"seelatch/engine/internal/propose"
	"seelatch/engine/internal/simd"
)

// sketchFactor shrinks a picture for proposals.
const sketchFactor = 4

var (
	objectWeight = float32(1)
	findCost     = float32(1)
	findRounds   = 3
)

// option is a proposed box and the bag of compositions in it.
type option struct {
	propose.Proposal
	bag []float32
}

// findBoxes marks the object in each photo that shows a category and has no box for it.
func (t *trainer) findBoxes(ctx context.Context) error {
	var open []int // categories
	for c := range t.model.Categories {
		if slices.ContainsFunc(t.examples, func(e example) bool { return e.shows(c) && !e.given(c) }) {
			open = append(open, c)
		}
	}
	if len(open) == 0 {
		return nil
	}
	var backgrounds []*propose.Sketch
	for i := range t.examples {
		if len(t.examples[i].labels) == 0 {
			backgrounds = append(backgrounds, propose.NewSketch(t.examples[i].picture, sketchFactor))
		}
	}
	backgrounds = pick(backgrounds, 60)
	options, fixed := make([][]option, len(t.examples)), make([]bool, len(t.examples))
	step := t.begin("Finding the objects", len(t.examples)+len(open))
	err := t.each(ctx, step, len(t.examples), func(worker, i int) {
		e := &t.examples[i]
		sketch := propose.NewSketch(e.picture, sketchFactor)
		var proposals []propose.Proposal
		if len(e.labels) > 0 {
			proposals, fixed[i] = propose.Difference(sketch, backgrounds)
		}
		if !fixed[i] {
			proposals = append(propose.Salient(sketch), propose.Proposal{Box: geom.Whole.Scaled(0.8)})
		}
		t.eyes[worker].Extract(e.picture)
		for _, p := range proposals {
			options[i] = append(options[i], option{p, t.bag(t.eyes[worker], p.Box)})
		}
	})
	if err != nil {
		return err
	}
	chosen := make([][]int, len(open))
	if err := t.each(ctx, step, len(open), func(_, n int) { chosen[n] = t.chooseOptions(open[n], options) }); err != nil {
		return err
	}
	for n, c := range open {
		counts := [3]int{}
		for i := range t.examples {
			e := &t.examples[i]
			switch {
			case e.given(c):
				counts[0]++
			case chosen[n][i] >= 0:
				e.marks = append(e.marks, mark{category: c, box: options[i][chosen[n][i]].Box, found: true})
				if fixed[i] {
					counts[1]++
				} else {
					counts[2]++
				}
			}
		}
		t.sources[c] = []string{"given", "difference", "relevance"}[slices.Index(counts[:], slices.Max(counts[:]))]
	}
	return nil
}

func pick[T any](all []T, most int) []T {
	var picked []T
	for _, i := range spread(len(all), most) {
		picked = append(picked, all[i])
	}
	return picked
}

// bag is the whitened mean composition in a box, at the level where the box is about as large as a window.
func (t *trainer) bag(eye eye, box geom.Box) []float32 {
	area := float64(box.Area()) * float64(eye.Grids[0].X*eye.Grids[0].Y)
	field := &eye.Fields[min(max(int(math.Log2(area/float64(leastArea))), 0), len(eye.Fields)-1)]
	under := box.Rect(field.Grid)
	bag := make([]float32, field.Dims+simd.Lanes)
	for at := under.Min; at.Y < under.Max.Y; at = image.Pt(under.Min.X, at.Y+1) {
		for ; at.X < under.Max.X; at.X++ {
			simd.AddScaled(bag[:field.Dims], field.At(at.X, at.Y), 1/float32(under.Dx()*under.Dy()))
		}
	}
	t.whitener.Apply(bag[:field.Dims], 1)
	length := float32(math.Sqrt(float64(simd.Dot(bag, bag)))) + 1e-6
	for d := range bag {
		bag[d] /= length
	}
	bag[field.Dims] = 1
	return bag
}

// chooseOptions alternates between learning what is relevant to a category and choosing each photo's box by it
// (Algorithm 5). A photo is judged by what the other folds teach, or its first choice would confirm itself.
func (t *trainer) chooseOptions(category int, options [][]option) []int {
	chosen := slices.Repeat([]int{-1}, len(t.examples))
	var weights [folds][]float32
	for round := 0; ; round++ {
		var all lesson
		for i := range t.examples {
			e := &t.examples[i]
			if !e.shows(category) {
				for _, o := range pick(options[i], max(4000/len(options), 1)) {
					all.add(fit.Sample{X: o.bag}, e.fold)
				}
			} else if len(options[i]) > 0 {
				score := func(o int) float32 {
					if round == 0 {
						return options[i][o].Objectness
					}
					return objectWeight*options[i][o].Objectness + simd.Dot(weights[e.fold], options[i][o].bag)
				}
				chosen[i] = slices.MaxFunc(spread(len(options[i]), len(options[i])), func(a, b int) int { return cmp.Compare(score(a), score(b)) })
				all.add(fit.Sample{X: options[i][chosen[i]].bag, Positive: true}, e.fold)
			}
		}
		if round == findRounds {
			return chosen
		}
		all.balance(findCost)
		for fold := range weights {
			weights[fold] = fit.Hinge(all.without(fold), t.model.Dims()+simd.Lanes, t.random(findStream, category))
		}
	}
}
