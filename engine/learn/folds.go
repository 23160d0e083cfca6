package learn

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"seelatch/engine/internal/pyramid"
)

// folds is how many parts the photos are split into, each to be judged by what the others teach.
const folds = 4

// assignFolds splits each run of photos with the same labels into consecutive parts. Frames of one
// burst are near copies and would flatter every estimate, so each cut is made where the picture changes most.
func assignFolds(examples []example) {
	var groups [][]*example
	numbers := map[string]int{}
	for i := range examples {
		key := fmt.Sprint(examples[i].labels)
		if _, known := numbers[key]; !known {
			numbers[key], groups = len(groups), append(groups, nil)
		}
		groups[numbers[key]] = append(groups[numbers[key]], &examples[i])
	}
	for g, group := range groups {
		fold := g // so that small groups do not all fall into the first folds
		cuts := chooseCuts(changes(group))
		for i, e := range group {
			if slices.Contains(cuts, i) {
				fold++
			}
			e.fold = fold % folds
		}
	}
}

// changes says how much each photo differs from the few before it, or the few after from those.
func changes(group []*example) []float64 {
	const reach = 3
	thumbs := make([][]byte, len(group))
	for i, e := range group {
		thumbs[i] = pyramid.Resized(e.picture, image.Pt(24, 24)).Y
	}
	change := make([]float64, len(group))
	for i := 1; i < len(group); i++ {
		change[i] = math.Inf(1)
		for _, before := range thumbs[max(i-reach, 0):i] {
			for _, after := range thumbs[i:min(i+reach, len(group))] {
				var sum float64
				for p := range before {
					d := float64(before[p]) - float64(after[p])
					sum += d * d
				}
				change[i] = min(change[i], sum)
			}
		}
	}
	return change
}

// chooseCuts returns the first photo of each part after the first: the largest change near each even split.
func chooseCuts(change []float64) []int {
	n := len(change)
	var cuts []int
	for part, previous := 1, 0; part < folds && previous+1 < n; part++ {
		even, play := part*n/folds, n/(2*folds)
		from := max(even-play, previous+max(play, 1))
		candidates := spread(max(even+play-from+1, 1), n)
		previous = from + slices.MaxFunc(candidates, func(a, b int) int { return cmp.Compare(change[from+a], change[from+b]) })
		cuts = append(cuts, previous)
	}
	return cuts
}

// separation is the area under the ROC curve of some photos' scores for a category, or 0 if they are all of one kind.
func (t *trainer) separation(category int, photos []int, score func(n int) float32) float64 {
	var with, without []float32
	for n, photo := range photos {
		if t.examples[photo].shows(category) {
			with = append(with, score(n))
		} else {
			without = append(without, score(n))
		}
	}
	var wins float64
	for _, a := range with {
		for _, b := range without {
			wins += float64(1+cmp.Compare(a, b)) / 2
		}
	}
	return wins / max(float64(len(with))*float64(len(without)), 1)
}
