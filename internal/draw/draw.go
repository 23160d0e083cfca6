// Package draw marks detections on a frame, for people to look at.
package draw

import (
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"seelatch/engine"
)

// Lines and text grow by one step for each this many pixels of the picture's long side.
const pixelsPerStep = 700

// Bright enough for black text, and for a dark scene.
var palette = []color.RGBA{
	{0x4c, 0xe0, 0x6a, 0xff}, {0xff, 0xc8, 0x2e, 0xff}, {0x4d, 0xc9, 0xff, 0xff}, {0xff, 0x7f, 0xc8, 0xff},
	{0xff, 0x8f, 0x45, 0xff}, {0xbf, 0xa6, 0xff, 0xff}, {0x45, 0xe8, 0xd4, 0xff}, {0xd2, 0xf0, 0x3c, 0xff},
	{0xff, 0x6e, 0x6e, 0xff}, {0x8c, 0xaa, 0xff, 0xff}, {0xe6, 0x8c, 0xff, 0xff}, {0xf5, 0xf0, 0xdc, 0xff},
}

// Annotated returns a copy of the frame, with its top left corner at (0, 0) and a labelled box for each detection.
func Annotated(frame image.Image, found []engine.Detection) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: frame.Bounds().Size()})
	draw.Draw(picture, picture.Rect, frame, frame.Bounds().Min, draw.Src)
	// The most confident come first, and should end up on top.
	for _, d := range slices.Backward(found) {
		Box(picture, d.Box, fmt.Sprintf("%s %.0f%%", d.Category, 100*d.Confidence), Colour(d.Category))
	}
	return picture
}

// Colour gives a name the same colour in every picture.
func Colour(name string) color.RGBA {
	return palette[crc32.ChecksumIEEE([]byte(name))%uint32(len(palette))]
}

// Box outlines a rectangle and writes the label, if any, at its top left corner.
func Box(picture *image.RGBA, box image.Rectangle, label string, colour color.RGBA) {
	box = box.Intersect(picture.Rect)
	if box.Empty() {
		return
	}
	step := 1 + max(picture.Rect.Dx(), picture.Rect.Dy())/pixelsPerStep
	line := 2 * step
	for _, side := range [...]image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+line),
		image.Rect(box.Min.X, box.Max.Y-line, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+line, box.Max.Y),
		image.Rect(box.Max.X-line, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(picture, side.Intersect(box), image.NewUniform(colour), image.Point{}, draw.Src)
	}
	if label != "" {
		pasteLabel(picture, renderLabel(label, colour), box.Min, step)
	}
}

// renderLabel writes black text on a coloured strip.
func renderLabel(text string, colour color.RGBA) *image.RGBA {
	const margin = 3
	face := inconsolata.Bold8x16
	strip := image.NewRGBA(image.Rect(0, 0, font.MeasureString(face, text).Ceil()+2*margin, face.Ascent+face.Descent))
	draw.Draw(strip, strip.Rect, image.NewUniform(colour), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: strip, Src: image.Black, Face: face, Dot: fixed.P(margin, face.Ascent-1)}
	pen.DrawString(text)
	return strip
}

// pasteLabel puts the strip, enlarged by step, above the corner, or as near to it as the picture's edges allow.
func pasteLabel(picture, strip *image.RGBA, corner image.Point, step int) {
	size := strip.Rect.Size().Mul(step)
	left := max(picture.Rect.Min.X, min(corner.X, picture.Rect.Max.X-size.X))
	top := max(picture.Rect.Min.Y, corner.Y-size.Y)
	for y := range size.Y {
		for x := range size.X {
			picture.SetRGBA(left+x, top+y, strip.RGBAAt(x/step, y/step))
		}
	}
}
