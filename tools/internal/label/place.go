package label

import (
	"fmt"
	"image"
	"math"
	"slices"

	"seelatch/engine/learn"
)

// Placement is an annotation's boxes on the upright photo.
type Placement struct {
	// Boxes leaves out those that have no pixel in the photo.
	Boxes []learn.Box
	// Turned means that they were taken to be drawn on the photo as it is stored, and turned by its EXIF orientation.
	Turned bool
}

// Place puts the boxes on an upright photo of the given size. It asks for the photo's EXIF orientation only if
// the annotation has the size of the photo lying on its side.
func (a Annotation) Place(size image.Point, orientation func() int) (Placement, error) {
	width, height := float64(size.X), float64(size.Y)
	turn, swapped := 1, false
	switch {
	case a.Relative:
		a.Width, a.Height = 1, 1
	case a.Width <= 0 || a.Height <= 0:
		a.Width, a.Height = width, height
	case !sameShape(a.Width, a.Height, width, height):
		turn = orientation()
		if turn < 5 || turn > 8 || !sameShape(a.Height, a.Width, width, height) {
			return Placement{}, fmt.Errorf("the boxes were drawn on a picture of %gx%g, but the photo is %dx%d", a.Width, a.Height, size.X, size.Y)
		}
		if a.Upright || !a.fits(a.Width, a.Height) && a.fits(a.Height, a.Width) {
			turn, swapped = 1, true
		}
	}
	placed := Placement{Turned: turn != 1 && len(a.Objects) > 0}
	for _, o := range a.Objects {
		scaleX, scaleY := a.Width, a.Height
		if swapped && !o.Stretched {
			scaleX, scaleY = scaleY, scaleX
		}
		pixel := func(x, y float64) image.Point {
			x, y = upright(min(max(x/scaleX, 0), 1), min(max(y/scaleY, 0), 1), turn)
			return image.Pt(int(math.Round(x*width)), int(math.Round(y*height)))
		}
		rect := image.Rectangle{pixel(o.Box[0], o.Box[1]), pixel(o.Box[2], o.Box[3])}.Canon()
		if !rect.Empty() {
			placed.Boxes = append(placed.Boxes, learn.Box{Category: o.Category, Rect: rect, Difficult: o.Difficult})
		}
	}
	return placed, nil
}

// fits reports whether the boxes end within a picture of some size. Tools let a box overhang a little.
func (a Annotation) fits(width, height float64) bool {
	const overhang = 1.05
	return !slices.ContainsFunc(a.Objects, func(o Object) bool { return o.Box[2] > overhang*width || o.Box[3] > overhang*height })
}

// sameShape reports whether one picture could be the other, made larger or smaller.
func sameShape(widthA, heightA, widthB, heightB float64) bool {
	return math.Abs(widthA/heightA*heightB/widthB-1) < 0.02
}

// upright moves a point, in fractions of the stored picture, to where it lies after a quarter turn.
func upright(x, y float64, orientation int) (float64, float64) {
	switch orientation {
	case 5:
		return y, x
	case 6:
		return 1 - y, x
	case 7:
		return 1 - y, 1 - x
	case 8:
		return y, 1 - x
	}
	return x, y
}
