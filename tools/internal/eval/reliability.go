package eval

import (
	"math"

	"seelatch/engine"
	"seelatch/engine/learn"
)

// Predictions are boxes, each with its confidence and whether it was right.
type Predictions []prediction

// Reliability judges every candidate box as average precision does.
func Reliability(categories []string, photos []learn.Photo, results []engine.Result) (all Predictions) {
	for _, category := range categories {
		predictions, _ := boxPredictions(category, photos, results)
		all = append(all, predictions...)
	}
	return all
}

// Bin sums up some predictions, in percent.
type Bin struct {
	Count          int
	Claimed, Right float64
}

// Between takes the confidences above low, up to high.
func (all Predictions) Between(low, high float64) (b Bin) {
	for _, c := range all {
		if c.confidence > low && c.confidence <= high {
			b.Count, b.Claimed, b.Right = b.Count+1, b.Claimed+c.confidence, b.Right+float64(count(c.right))
		}
	}
	scale := 100 / float64(max(b.Count, 1))
	return Bin{b.Count, b.Claimed * scale, b.Right * scale}
}

// Miscalibration is the expected calibration error in points, over four bins from 0.2 to 1. The many weaker boxes would flatter it.
func (all Predictions) Miscalibration() float64 {
	var sum, total float64
	for n := 1.0; n < 5; n++ {
		b := all.Between(n/5, (n+1)/5)
		sum, total = sum+float64(b.Count)*math.Abs(b.Claimed-b.Right), total+float64(b.Count)
	}
	return sum / max(total, 1)
}
