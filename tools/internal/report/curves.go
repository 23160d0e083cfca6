package report

import (
	"fmt"
	"slices"
	"strings"

	"seelatch/tools/internal/eval"
)

// curveChart is a curve in a square of 100 units, whose y runs downwards.
type curveChart struct {
	Title, Across, Up string
	Line              string  // the points of a polyline
	X, Y              float64 // of the threshold
}

func (s categoryRun) charts() (charts []curveChart) {
	curve, unit := eval.PhotoCurve(s.Name, s.photos, s.results), "photos"
	if len(curve) > 0 {
		charts = append(charts, s.plot(curveChart{Title: "ROC of photos", Across: "false alarms", Up: "found"}, curve,
			func(p eval.Point) (x, y float64) { return p.FalseAlarms, p.Recall }))
	}
	if boxes := eval.BoxCurve(s.Name, s.photos, s.results); len(boxes) > 0 {
		curve, unit = boxes, "boxes"
	}
	if len(curve) > 0 {
		charts = append(charts, s.plot(curveChart{Title: "Precision and recall of " + unit, Across: "recall", Up: "precision"}, curve,
			func(p eval.Point) (x, y float64) { return p.Recall, p.Precision }))
	}
	return charts
}

func (s categoryRun) plot(chart curveChart, curve eval.Curve, axes func(eval.Point) (x, y float64)) curveChart {
	place := func(p eval.Point) (x, y float64) {
		x, y = axes(p)
		return 100 * x, 100 * (1 - y)
	}
	var points []string
	for _, p := range slices.Concat(eval.Curve{{Precision: 1}}, curve) {
		x, y := place(p)
		points = append(points, fmt.Sprintf("%.3g,%.3g", x, y))
	}
	chart.Line = strings.Join(slices.Compact(points), " ")
	chart.X, chart.Y = place(curve.At(s.threshold))
	return chart
}
