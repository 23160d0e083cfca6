package eval

import (
	"cmp"
	"slices"

	"seelatch/engine"
	"seelatch/engine/learn"
)

// prediction is a box or a photo that is said to show a category, and whether it does.
type prediction struct {
	confidence float64
	right      bool
}

// Point is the outcome of accepting all that has at least some confidence. Shares are from 0 to 1.
type Point struct {
	Confidence  float64
	Recall      float64
	Precision   float64
	FalseAlarms float64 // of the photos without the category
}

// Curve has a point for each confidence that occurs, highest first.
type Curve []Point

// At returns the outcome of a threshold.
func (c Curve) At(threshold float64) Point {
	at := Point{Precision: 1}
	for _, p := range c {
		if p.Confidence >= threshold {
			at = p
		}
	}
	return at
}

// Best returns a category's most confident box. It is the zero value if no box was tried.
func Best(category string, result engine.Result) engine.Detection {
	for _, d := range result.Candidates {
		if d.Category == category {
			return d
		}
	}
	return engine.Detection{}
}

// PhotoCurve judges each photo by the category's best box in it, which is what a threshold acts on (Fig. 14).
// It is empty unless some photos show the category and some do not.
func PhotoCurve(category string, photos []learn.Photo, results []engine.Result) Curve {
	predictions, positives := make([]prediction, len(photos)), 0
	for i, p := range photos {
		predictions[i] = prediction{Best(category, results[i]).Confidence, slices.Contains(p.Labels, category)}
		positives += count(predictions[i].right)
	}
	if positives == len(photos) {
		return nil
	}
	slices.SortFunc(predictions, func(a, b prediction) int { return cmp.Compare(b.confidence, a.confidence) })
	return sweep(predictions, positives, len(photos)-positives)
}

// BoxCurve judges every box by Eq. 27 (Fig. 15). It has no FalseAlarms, and is empty without labelled boxes.
func BoxCurve(category string, photos []learn.Photo, results []engine.Result) Curve {
	predictions, positives := boxPredictions(category, photos, results)
	return sweep(predictions, positives, 0)
}

func sweep(predictions []prediction, positives, negatives int) (curve Curve) {
	if positives == 0 {
		return nil
	}
	right := 0
	for i, c := range predictions {
		right += count(c.right)
		if i+1 < len(predictions) && predictions[i+1].confidence == c.confidence {
			continue // no threshold parts a tie
		}
		p := Point{Confidence: c.confidence, Recall: float64(right) / float64(positives), Precision: float64(right) / float64(i+1)}
		if negatives > 0 {
			p.FalseAlarms = float64(i+1-right) / float64(negatives)
		}
		curve = append(curve, p)
	}
	return curve
}
