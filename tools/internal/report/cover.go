package report

import (
	"context"
	"image"
	"slices"

	"seelatch/engine"
	"seelatch/tools/internal/eval"
)

const mostCovered = 12 // photos

// coverTrial counts the photos in which a category was painted over, and those of them in which it was still found elsewhere.
type coverTrial struct{ tried, found int }

// cover asks whether a category's evidence is the thing or its surroundings.
func (s subject) cover(ctx context.Context, shown []int) (trial coverTrial, err error) {
	if s.roughBoxes {
		return coverTrial{}, nil
	}
	detector := engine.New(s.pack, engine.Options{NoReuse: true})
	found := slices.DeleteFunc(slices.Clone(shown), func(i int) bool { return s.confidence(i) < s.threshold })
	for _, i := range evenly(found, mostCovered) {
		if err := ctx.Err(); err != nil {
			return coverTrial{}, err
		}
		frame, err := s.photos[i].Load()
		if err != nil {
			return coverTrial{}, err
		}
		boxes := []image.Rectangle{eval.Best(s.Name, s.results[i]).Box}
		if own := s.ownBoxes(i); len(own) > 0 {
			boxes = nil
			for _, b := range own {
				boxes = append(boxes, b.Rect)
			}
		}
		for n, box := range boxes {
			boxes[n] = box.Inset(-max(box.Dx(), box.Dy()) / 10)
		}
		trial.tried++
		if slices.ContainsFunc(detector.Detect(covered(frame, boxes)).Detections, func(d engine.Detection) bool {
			// The paint itself may pass for a plain thing.
			return d.Category == s.Name && !slices.ContainsFunc(boxes, d.Box.Min.Add(d.Box.Max).Div(2).In)
		}) {
			trial.found++
		}
	}
	return trial, nil
}

// covered returns a copy of a frame in which each box has the colour of its own corner.
func covered(frame *image.YCbCr, boxes []image.Rectangle) *image.YCbCr {
	out := *frame
	out.Y, out.Cb, out.Cr = slices.Clone(frame.Y), slices.Clone(frame.Cb), slices.Clone(frame.Cr)
	for _, box := range boxes {
		box = box.Add(frame.Rect.Min).Intersect(frame.Rect)
		paint := frame.YCbCrAt(box.Min.X, box.Min.Y)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				out.Y[out.YOffset(x, y)], out.Cb[out.COffset(x, y)], out.Cr[out.COffset(x, y)] = paint.Y, paint.Cb, paint.Cr
			}
		}
	}
	return &out
}
