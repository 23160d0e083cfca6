package eval

import (
	"image"
	"math"
	"testing"

	"seelatch/engine"
	"seelatch/engine/learn"
)

func want(t *testing.T, name string, got *float64, value float64) {
	t.Helper()
	if got == nil {
		t.Errorf("there is no %s, want %v", name, value)
	} else if math.Abs(*got-value) > 1e-9 {
		t.Errorf("%s is %v, want %v", name, *got, value)
	}
}

func TestScoresOfWholePhotos(t *testing.T) {
	photos := []learn.Photo{{Labels: []string{"a"}}, {Labels: []string{"a"}}, {Labels: []string{"b"}}, {Labels: []string{"a", "b"}}, {}}
	foundA := []engine.Detection{{Category: "a"}, {Category: "a"}}
	report := Score([]string{"a", "b"}, photos, []engine.Result{
		{Scores: []float64{0.9, 0.1}, Detections: foundA},
		{Scores: []float64{0.2, 0.3}},
		{Scores: []float64{0.2, 0.8}},
		{Scores: []float64{0.4, 0.9}},
		{Scores: []float64{0.5, 0.1}, Detections: foundA},
	})
	want(t, "top-1", report.Top1, (50.0+100)/2)
	want(t, "AUC of a, with a tie", report.Categories[0].AUC, 100*(2+0.5+1)/6)
	want(t, "AUC", report.AUC, (100*3.5/6+100)/2)
	if report.AP != nil {
		t.Errorf("AP is %v with no boxes", *report.AP)
	}
	if a := report.Categories[0]; [4]int{a.Found, a.Photos, a.FalseAlarms, a.Others} != [4]int{1, 3, 1, 2} {
		t.Errorf("counts are %+v", a)
	}
}

func TestAveragePrecision(t *testing.T) {
	at := func(x int) image.Rectangle { return image.Rect(x, 0, x+30, 10) }
	guess := func(confidence float64, x int) engine.Detection {
		return engine.Detection{Category: "a", Confidence: confidence, Box: at(x)}
	}
	labels, score := []string{"a"}, []float64{1}
	report := Score(labels, []learn.Photo{
		{Labels: labels, Boxes: []learn.Box{{Category: "a", Rect: at(0)}, {Category: "a", Rect: at(100), Difficult: true}}},
		{Labels: labels, Boxes: []learn.Box{{Category: "a", Rect: at(0)}, {Category: "a", Rect: at(100)}, {Category: "a", Rect: at(200)}}},
		{Labels: labels},
		{},
	}, []engine.Result{
		{Scores: score, Candidates: []engine.Detection{guess(0.95, 100), guess(0.9, 1), guess(0.8, 2)}},  // ignored, right, a repeat
		{Scores: score, Candidates: []engine.Detection{guess(0.6, 9), guess(0.5, 100), guess(0.4, 210)}}, // right, right, exactly half
		{Scores: score, Candidates: []engine.Detection{guess(0.99, 0)}},                                  // no box to judge by
		{Scores: score, Candidates: []engine.Detection{guess(0.7, 0)}},                                   // wrong
	})
	want(t, "AP", report.AP, 100*(1+0.6+0.6)/4)
	if report.Top1 != nil {
		t.Errorf("top-1 is %v with one category", *report.Top1)
	}
}

func TestOthersInAnIncompletePhotoAreNotFalse(t *testing.T) {
	at := func(x int) image.Rectangle { return image.Rect(x, 0, x+30, 10) }
	found := func(confidence float64, x int) engine.Detection {
		return engine.Detection{Category: "a", Confidence: confidence, Box: at(x)}
	}
	scores := []float64{1}
	photos := []learn.Photo{
		{Labels: []string{"a"}, Boxes: []learn.Box{{Category: "a", Rect: at(0)}, {Category: "a", Rect: at(50)}}, Incomplete: true},
		{Labels: []string{"b"}, Boxes: []learn.Box{{Category: "b", Rect: at(0)}}, Incomplete: true},
	}
	results := []engine.Result{
		{Scores: scores, Candidates: []engine.Detection{found(0.9, 100), found(0.8, 0), found(0.7, 1), found(0.5, 50)}}, // another, right, a repeat, right
		{Scores: scores, Candidates: []engine.Detection{found(0.6, 100)}},                                               // wrong: its others are of b
	}
	want(t, "AP", Score([]string{"a"}, photos, results).AP, 100*(1+2.0/4)/2)
	photos[0].Incomplete = false
	want(t, "AP when all are boxed", Score([]string{"a"}, photos, results).AP, 100*(1.0/2+2.0/5)/2)
}

func TestObjectsAreCountedOnlyWhereSomeAreBoxed(t *testing.T) {
	at := func(x int) image.Rectangle { return image.Rect(x, 0, x+30, 10) }
	labels := []string{"a"}
	boxes := []learn.Box{{Category: "a", Rect: at(0)}, {Category: "a", Rect: at(50)}, {Category: "a", Rect: at(100), Difficult: true}}
	result := engine.Result{Scores: []float64{1}, Candidates: []engine.Detection{{Category: "a", Box: at(50)}}}
	for _, x := range []int{0, 1, 100, 200} { // right, a repeat, ignored, on no box
		result.Detections = append(result.Detections, engine.Detection{Category: "a", Box: at(x)})
	}
	photos := []learn.Photo{{Labels: labels, Boxes: boxes}, {Labels: labels, Boxes: boxes, Incomplete: true}, {Labels: labels}, {}}
	got := Score(labels, photos, []engine.Result{result, result, result, result}).Categories[0].ObjectCounts
	if got != (ObjectCounts{Boxed: 2, Objects: 4, ObjectsFound: 2, FalseBoxes: 3}) {
		t.Errorf("got %+v", got)
	}
}
