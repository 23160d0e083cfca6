package eval

import (
	"image"
	"math"
	"testing"

	"seelatch/engine"
	"seelatch/engine/learn"
)

func TestASecondBoxOnOneThingIsWrong(t *testing.T) {
	thing := image.Rect(0, 0, 10, 10)
	photos := []learn.Photo{{Labels: []string{"a"}, Boxes: []learn.Box{{Category: "a", Rect: thing}}}}
	all := Reliability([]string{"a"}, photos, []engine.Result{{Candidates: []engine.Detection{
		{Category: "a", Confidence: 0.95, Box: thing}, {Category: "a", Confidence: 0.85, Box: thing},
		{Category: "a", Confidence: 0.3, Box: thing.Add(image.Pt(50, 0))}, {Category: "a", Confidence: 0.1, Box: thing},
	}}})
	// Two boxes claim 90 and half are right; one claims 30 and is wrong.
	if got, want := all.Miscalibration(), (2*40.0+30)/3; math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}
