package eval

import (
	"image"
	"slices"
	"testing"

	"seelatch/engine"
	"seelatch/engine/learn"
)

func guesses(confidences ...float64) (r engine.Result) {
	for _, c := range confidences {
		r.Candidates = append(r.Candidates, engine.Detection{Category: "a", Confidence: c, Box: image.Rect(0, 0, 9, 9)})
	}
	return r
}

func TestPhotoCurveByHand(t *testing.T) {
	shows := learn.Photo{Labels: []string{"a"}}
	photos, results := []learn.Photo{shows, {}, shows, {}}, []engine.Result{guesses(0.9, 0.8), guesses(0.5), guesses(0.5), {}}
	curve := PhotoCurve("a", photos, results)
	if want := (Curve{{0.9, 0.5, 1, 0}, {0.5, 1, 2. / 3, 0.5}, {0, 1, 0.5, 1}}); !slices.Equal(curve, want) {
		t.Fatalf("the curve is %v, want %v", curve, want)
	}
	if curve.At(0.5) != curve[1] || curve.At(0.6) != curve[0] || curve.At(0.95).Recall != 0 {
		t.Errorf("the thresholds 0.5, 0.6 and 0.95 give %v, %v and %v", curve.At(0.5), curve.At(0.6), curve.At(0.95))
	}
	if PhotoCurve("a", photos[:1], results) != nil || PhotoCurve("b", photos, results) != nil || BoxCurve("a", photos, results) != nil {
		t.Error("there is a curve with nothing to judge it by")
	}
}

func TestBoxCurveCountsARepeatAsWrong(t *testing.T) {
	boxes := []learn.Box{{Category: "a", Rect: image.Rect(0, 0, 9, 9)}, {Category: "a", Rect: image.Rect(20, 0, 29, 9)}}
	curve := BoxCurve("a", []learn.Photo{{Labels: []string{"a"}, Boxes: boxes}}, []engine.Result{guesses(0.9, 0.8)})
	if want := (Curve{{0.9, 0.5, 1, 0}, {0.8, 0.5, 0.5, 0}}); !slices.Equal(curve, want) {
		t.Errorf("the curve is %v, want %v", curve, want)
	}
}
