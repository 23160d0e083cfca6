package draw

import (
	"image"
	"image/color"
	"testing"

	"seelatch/engine"
)

var grey = color.RGBA{90, 90, 90, 255}

func greyFrame(bounds image.Rectangle) *image.YCbCr {
	frame := image.NewYCbCr(bounds, image.YCbCrSubsampleRatio420)
	for i := range frame.Y {
		frame.Y[i] = grey.R
	}
	for i := range frame.Cb {
		frame.Cb[i], frame.Cr[i] = 128, 128
	}
	return frame
}

func textPixels(picture *image.RGBA, area image.Rectangle) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if picture.RGBAAt(x, y) == (color.RGBA{A: 255}) {
				n++
			}
		}
	}
	return n
}

func TestBoxesAreMeasuredFromTheFramesCorner(t *testing.T) {
	found := []engine.Detection{{Category: "cat", Confidence: 0.9, Box: image.Rect(40, 50, 140, 120)}}
	picture := Annotated(greyFrame(image.Rect(30, 20, 230, 170)), found)
	for at, want := range map[image.Point]color.RGBA{
		{40, 80}: Colour("cat"), {139, 80}: Colour("cat"), {120, 50}: Colour("cat"), {90, 119}: Colour("cat"),
		{39, 80}: grey, {140, 80}: grey, {90, 120}: grey, {90, 80}: grey, {199, 149}: grey,
	} {
		if got := picture.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
	if textPixels(picture, image.Rect(40, 30, 140, 50)) == 0 {
		t.Error("no label above the box")
	}
}

func TestALabelStaysWholeAtTheEdge(t *testing.T) {
	label := func(box image.Rectangle) int {
		picture := Annotated(greyFrame(image.Rect(0, 0, 200, 150)), []engine.Detection{{Category: "écrou", Confidence: 1, Box: box}})
		return textPixels(picture, picture.Rect)
	}
	if got, want := label(image.Rect(180, -10, 260, 60)), label(image.Rect(20, 50, 90, 90)); got != want || got == 0 {
		t.Errorf("the label has %d pixels at the edge and %d in the middle", got, want)
	}
}
