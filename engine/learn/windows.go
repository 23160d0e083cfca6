package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"seelatch/engine/internal/pyramid"
	"seelatch/internal/model"
)

const (
	// A window's area, in compositions. Only the finest level has the smaller ones.
	smallestArea, leastArea, mostArea = 16, 40, 76
	// sizeMargin is how much smaller or larger than any taught box an object is still looked for.
	sizeMargin = 1.4
	windowGain = 0.004
)

// extent is a box's width and height in compositions of the finest level.
type extent struct{ width, height float64 }

func (e extent) side() float64 { return math.Sqrt(e.width * e.height) }

func (e extent) scaled(factor float64) extent { return extent{e.width * factor, e.height * factor} }

func (t *trainer) extents(category int) []extent {
	var all []extent
	for i := range t.examples {
		e := &t.examples[i]
		for _, m := range e.marks {
			if m.category == category && !m.difficult {
				all = append(all, extent{float64(m.box.Width()) * float64(e.grid().X), float64(m.box.Height()) * float64(e.grid().Y)})
			}
		}
	}
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.side(), b.side()) })
	return all
}

// chooseWindows gives each category the box shapes and levels that its boxes need, and skips the levels that none needs.
func (t *trainer) chooseWindows(context.Context) error {
	coarsest := model.CoarsestFirstLevel(t.model.Size)
	t.workers.Run(len(t.model.Categories), func(_, c int) {
		boxes := t.extents(c)
		if len(boxes) == 0 {
			side := float64(t.model.Size) / pyramid.Step / 2
			boxes = []extent{{side, side}}
		}
		if t.turns[c] {
			for i := 1; i < len(boxes); i += 3 {
				boxes[i] = extent{boxes[i].height, boxes[i].width}
			}
		}
		t.model.Categories[c].Template.Windows = coverExtents(boxes, coarsest)
	})
	t.model.FirstLevel = coarsest
	for _, category := range t.model.Categories {
		for _, window := range category.Template.Windows {
			t.model.FirstLevel = min(t.model.FirstLevel, window.FirstLevel)
		}
	}
	return nil
}

// coverExtents adds, one at a time, the window that most improves how well the boxes can be matched.
func coverExtents(boxes []extent, coarsest int) []model.Window {
	smallest := boxes[len(boxes)/20].side() / sizeMargin
	first := min(max(int(math.Round(2*math.Log2(smallest/math.Sqrt((leastArea+mostArea)/2)))), 0), coarsest)
	var targets []extent
	for _, i := range spread(len(boxes), 100) {
		for _, octaves := range []float64{-0.25, -0.125, 0, 0.125} {
			targets = append(targets, boxes[i].scaled(math.Exp2(octaves)))
		}
	}
	var candidates []model.Window
	var matches [][]float64
	for height := 3; height <= model.MaxWindowSide-4; height++ {
		for width := 3; width <= model.MaxWindowSide-4 && width*height <= mostArea; width++ {
			window := model.Window{Width: width, Height: height, FirstLevel: first, LastLevel: model.MaxLevel}
			if width*height < leastArea {
				window.LastLevel = 1
			}
			if width*height >= smallestArea && window.FirstLevel <= window.LastLevel {
				candidates, matches = append(candidates, window), append(matches, match(window, targets))
			}
		}
	}
	var chosen []model.Window
	covered := make([]float64, len(targets))
	for len(chosen) < model.MaxWindows {
		best, bestGain := 0, -1.0
		for c := range candidates {
			var gain float64
			for i, overlap := range matches[c] {
				gain += max(overlap-covered[i], 0) / float64(len(targets))
			}
			if gain > bestGain {
				best, bestGain = c, gain
			}
		}
		if bestGain < windowGain && len(chosen) > 0 {
			break
		}
		chosen = append(chosen, candidates[best])
		for i, overlap := range matches[best] {
			covered[i] = max(covered[i], overlap)
		}
	}
	// Windows of one height share their column sums.
	slices.SortStableFunc(chosen, func(a, b model.Window) int { return cmp.Compare(a.Height, b.Height) })
	return chosen
}

// match is each target's overlap with the window, centred on it at the best level.
func match(window model.Window, targets []extent) []float64 {
	overlaps := make([]float64, len(targets))
	for level := window.FirstLevel; level <= window.LastLevel; level++ {
		w := extent{float64(window.Width), float64(window.Height)}.scaled(math.Exp2(float64(level) / 2))
		for i, target := range targets {
			both := min(w.width, target.width) * min(w.height, target.height)
			overlaps[i] = max(overlaps[i], both/(w.width*w.height+target.width*target.height-both))
		}
	}
	return overlaps
}
