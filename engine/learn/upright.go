package learn

import (
	"context"

	"seelatch/engine/internal/simd"
	"seelatch/engine/internal/verify"
)

// turnLikeness is how alike turned and untouched photos must be for a category to have no way up.
const turnLikeness = 0.75

// findUpright tells the categories that lie any way round, as parts on a belt do, from those that have
// a way up. Only the first kind is also taught with turned photos.
func (t *trainer) findUpright(ctx context.Context) error {
	const photos = 24
	t.turns = make([]bool, len(t.model.Categories))
	return t.each(ctx, t.begin("Turning photos", len(t.turns)), len(t.turns), func(worker, c int) {
		var shown []*example
		for i := range t.examples {
			if t.examples[i].shows(c) {
				shown = append(shown, &t.examples[i])
			}
		}
		var upright, turned [folds][]float32
		for fold := range folds {
			upright[fold], turned[fold] = make([]float32, t.whitener.Size), make([]float32, t.whitener.Size)
		}
		for n, i := range spread(len(shown), photos) {
			e := shown[i]
			t.addLooks(upright[e.fold], t.eyes[worker], e, c)
			t.addLooks(turned[e.fold], t.eyes[worker], variant{quarters: 1 + n%3}.of(e), c)
		}
		// Only photos of different folds are compared, since near copies are always alike.
		var alike, alikeTurned float32
		for a := range folds {
			for b := range folds {
				if a != b {
					alike += simd.Dot(upright[a], upright[b])
					alikeTurned += simd.Dot(upright[a], turned[b])
				}
			}
		}
		t.turns[c] = alikeTurned > turnLikeness*alike
	})
}

// addLooks adds the whitened grid of compositions of a category's first instance to a sum.
func (t *trainer) addLooks(sum []float32, eye eye, e *example, category int) {
	for _, m := range e.marks {
		if m.category == category && !m.difficult {
			eye.Extract(e.picture)
			level := verify.Level(eye.Fields, m.box)
			simd.AddScaled(sum, t.looks(eye, level, m.box.Rect(eye.Grids[level])), 1)
			return
		}
	}
}

// turnable reports whether all that a photo shows may be taught any way round.
func (t *trainer) turnable(e *example) bool {
	for _, c := range e.labels {
		if !t.turns[c] {
			return false
		}
	}
	return len(e.labels) > 0
}
