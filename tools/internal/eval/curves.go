package eval

import (
	"cmp"
	"slices"

	"seelatch/engine"
	"seelatch/engine/learn"
)

// call is a claim that a category is there, and whether it is.
type call struct {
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
	calls, wanted := make([]call, len(photos)), 0
	for i, p := range photos {
		calls[i] = call{Best(category, results[i]).Confidence, slices.Contains(p.Labels, category)}
		wanted += count(calls[i].right)
	}
	if wanted == len(photos) {
		return nil
	}
	slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(b.confidence, a.confidence) })
	return trace(calls, wanted, len(photos)-wanted)
}

// BoxCurve judges every box by Eq. 27 (Fig. 15). It has no FalseAlarms, and is empty without labelled boxes.
func BoxCurve(category string, photos []learn.Photo, results []engine.Result) Curve {
	calls, wanted := boxCalls(category, photos, results)
	return trace(calls, wanted, 0)
}

func trace(calls []call, wanted, others int) (curve Curve) {
	if wanted == 0 {
		return nil
	}
	right := 0
	for i, c := range calls {
		right += count(c.right)
		if i+1 < len(calls) && calls[i+1].confidence == c.confidence {
			continue // no threshold parts a tie
		}
		p := Point{Confidence: c.confidence, Recall: float64(right) / float64(wanted), Precision: float64(right) / float64(i+1)}
		if others > 0 {
			p.FalseAlarms = float64(i+1-right) / float64(others)
		}
		curve = append(curve, p)
	}
	return curve
}
