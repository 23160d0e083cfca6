package learn

import (
	"cmp"
	"context"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/simd"
	"seelatch/engine/internal/vote"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// A thing that merges with its surroundings, such as a head on a body, does not look like an object.
// If it looks the same each time, it can be found as a pattern: the window that recurs in its photos and in no others.
const (
	patternSide   = 7 // in compositions
	patternSeeds  = 48
	patternRounds = 4
	patternPhotos = 24 // that it is learned from, with the category and without
	// patternShare is the least that a pattern covers of a photo. Smaller ones are mostly parts of things.
	patternShare = 0.12
	// hopeless is the separation of its own photos below which a pattern is given up.
	hopeless = 0.9
)

// pattern is a template of one window, and how well it tells a category's photos from the others.
type pattern struct {
	template   model.Template
	separation float64
}

// sighting is the window of a photo or of its mirror image that matches a pattern best.
type sighting struct {
	score float32
	box   geom.Box
	looks []float32 // whitened
}

// findPattern returns the boxes of a category's best pattern, if that is nearly never wrong on photos that
// it was not learned from, and wrong half as often as the relevance of the boxes that were chosen by their looks.
func (t *trainer) findPattern(ctx context.Context, category int, relevance []float32) ([]choice, error) {
	const leastJudged, mostWrong = 8, 0.03
	var taught, judged [2][]int // without the category, and with it
	for i := range t.examples {
		if side := count(t.examples[i].shows(category)); t.examples[i].fold%2 == 0 {
			taught[side] = append(taught[side], i)
		} else {
			judged[side] = append(judged[side], i)
		}
	}
	if min(len(taught[0]), len(taught[1]), len(judged[0]), len(judged[1])) < leastJudged {
		return nil, nil
	}
	best, err := t.learnPattern(ctx, category, some(taught[0], patternPhotos), some(taught[1], patternPhotos))
	if err != nil {
		return nil, err
	}
	photos := slices.Concat(some(judged[0], 4*patternPhotos), some(judged[1], 4*patternPhotos))
	sightings, err := t.match(ctx, photos, []pattern{best})
	if err != nil {
		return nil, err
	}
	wrong := 1 - t.separation(category, photos, func(n int) float32 { return sightings[n][0].score })
	before := 1 - t.separation(category, photos, func(n int) float32 { return relevance[photos[n]] })
	if wrong > mostWrong || 2*wrong >= before {
		return nil, nil
	}
	photos = slices.Concat(taught[1], judged[1])
	sightings, err = t.match(ctx, photos, []pattern{best})
	if err != nil {
		return nil, err
	}
	choices := make([]choice, len(photos))
	for n, photo := range photos {
		choices[n] = choice{photo: photo, box: sightings[n][0].box, certainty: float32(1 - wrong)}
	}
	return choices, nil
}

// learnPattern starts from random windows, moves each to the mean of its best matches, and keeps the better half each time.
func (t *trainer) learnPattern(ctx context.Context, category int, others, shown []int) (pattern, error) {
	patterns, r := make([]pattern, patternSeeds), t.random(findStream, category, 1)
	for p := range patterns {
		patterns[p] = t.seedPattern(&t.examples[shown[p%len(shown)]], r)
	}
	photos := slices.Concat(others, shown)
	for round := range patternRounds {
		sightings, err := t.match(ctx, photos, patterns)
		if err != nil {
			return pattern{}, err
		}
		for p := range patterns {
			weights := make([]float32, t.whitener.Size)
			for n := range photos {
				weight := 1 / float32(len(shown))
				if n < len(others) {
					weight = -0.5 / float32(len(others))
				}
				simd.AddScaled(weights, sightings[n][p].looks, weight)
			}
			patterns[p].template.Weights, _ = t.templateWeights(weights)
			patterns[p].separation = t.separation(category, photos, func(n int) float32 { return sightings[n][p].score })
		}
		slices.SortStableFunc(patterns, func(a, b pattern) int { return cmp.Compare(b.separation, a.separation) })
		if patterns = patterns[:len(patterns)/2]; round > 0 && patterns[0].separation < hopeless {
			break
		}
	}
	return patterns[0], nil
}

// seedPattern takes the least ordinary window among a few of one photo.
func (t *trainer) seedPattern(e *example, r *rand.Rand) (seed pattern) {
	const draws = 4
	eye := t.eyes[0]
	eye.Extract(e.picture)
	first := max(int(math.Ceil(math.Log2(patternShare*float64(e.grid().X*e.grid().Y)/(patternSide*patternSide)))), 0)
	first = min(first, len(eye.Grids)-1)
	level := min(first+r.IntN(2), len(eye.Grids)-1)
	field, most := &eye.Fields[level], float32(-1)
	seed.template.Windows = []model.Window{{Width: patternSide, Height: patternSide, FirstLevel: first, LastLevel: model.MaxLevel}}
	for range draws {
		at := image.Pt(r.IntN(max(field.Grid.X-patternSide, 0)+1), r.IntN(max(field.Grid.Y-patternSide, 0)+1))
		looks := t.looks(eye, level, image.Rect(0, 0, patternSide, patternSide).Add(at))
		if length := simd.Dot(looks, looks); length > most {
			most = length
			seed.template.Weights, _ = t.templateWeights(looks)
		}
	}
	return seed
}

// match finds each pattern in each photo.
func (t *trainer) match(ctx context.Context, photos []int, patterns []pattern) ([][]sighting, error) {
	sightings := make([][]sighting, len(photos))
	return sightings, t.each(ctx, t.begin("Looking for a pattern", len(photos)), len(photos), func(worker, n int) {
		eye := t.eyes[worker]
		sightings[n] = slices.Repeat([]sighting{{score: -math.MaxFloat32, box: geom.Whole, looks: make([]float32, t.whitener.Size)}}, len(patterns))
		for _, mirrored := range []bool{false, true} {
			eye.Extract(variant{mirrored: mirrored}.of(&t.examples[photos[n]]).picture)
			for p := range patterns {
				template := &patterns[p].template
				peaks := eye.ScorePyramid(template).Peaks()
				if len(peaks) == 0 || peaks[0].Score <= sightings[n][p].score {
					continue
				}
				hit := peaks[0]
				if mirrored {
					hit.Box.Left, hit.Box.Right = 1-hit.Box.Right, 1-hit.Box.Left
				}
				sightings[n][p] = sighting{hit.Score, hit.Box, t.looks(eye, hit.Level, vote.Rect(&template.Windows[0], hit.At))}
			}
		}
	})
}

func some(photos []int, most int) []int {
	picked := spread(len(photos), most)
	for n, i := range picked {
		picked[n] = photos[i]
	}
	return picked
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
