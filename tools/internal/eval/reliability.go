package eval

import (
	"cmp"
	"math"
	"slices"

	"seelatch/engine"
	"seelatch/engine/learn"
)

// Claims are boxes, each with its confidence and whether it was right.
type Claims []claim

type claim struct {
	confidence float64
	right      bool
}

// Reliability judges every candidate box as average precision does.
func Reliability(categories []string, photos []learn.Photo, results []engine.Result) (claims Claims) {
	for _, category := range categories {
		guesses, _ := guessesOf(category, photos, results)
		slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.confidence, a.confidence) })
		taken := map[*learn.Box]bool{nil: true}
		for _, g := range guesses {
			claims, taken[g.truth] = append(claims, claim{g.confidence, !taken[g.truth]}), true
		}
	}
	return claims
}

// Bin sums up some claims, in percent.
type Bin struct {
	Count          int
	Claimed, Right float64
}

// Between takes the confidences above low, up to high.
func (claims Claims) Between(low, high float64) (b Bin) {
	for _, c := range claims {
		if c.confidence > low && c.confidence <= high {
			b.Count, b.Claimed, b.Right = b.Count+1, b.Claimed+c.confidence, b.Right+float64(count(c.right))
		}
	}
	scale := 100 / float64(max(b.Count, 1))
	return Bin{b.Count, b.Claimed * scale, b.Right * scale}
}

// Miscalibration is the expected calibration error in points, over four bins from 0.2 to 1. The many weaker boxes would flatter it.
func (claims Claims) Miscalibration() float64 {
	var sum, total float64
	for n := 1.0; n < 5; n++ {
		b := claims.Between(n/5, (n+1)/5)
		sum, total = sum+float64(b.Count)*math.Abs(b.Claimed-b.Right), total+float64(b.Count)
	}
	return sum / max(total, 1)
}
