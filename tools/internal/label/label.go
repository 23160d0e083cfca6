// Package label reads the boxes that labelling tools export: Pascal VOC, YOLO and COCO.
package label

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"seelatch/engine/learn"
	"seelatch/internal/model"
)

// ErrOtherFormat means that a file is sound, but is not labels of the format that was asked for.
var ErrOtherFormat = errors.New("not labels of this format")

// Annotation is the labels of one photo.
type Annotation struct {
	// Width and Height are the photo's size as the labelling tool saw it, or 0 if it did not say.
	Width, Height float64
	// Relative means that boxes are in fractions of the photo's size, not in pixels.
	Relative bool
	Objects  []Object
}

// Object is one instance of a category.
type Object struct {
	Category  string
	Box       [4]float64 // left, top, right and bottom, from 0 at the photo's edge
	Difficult bool
}

// Place puts the boxes on the upright photo, and leaves out those that have no pixel in it. It asks for
// the photo's EXIF orientation only if the tool saw the photo lying on its side.
func (a Annotation) Place(size image.Point, orientation func() int) ([]learn.Box, error) {
	width, height := float64(size.X), float64(size.Y)
	turn := 1
	switch {
	case a.Relative:
		a.Width, a.Height = 1, 1
	case a.Width <= 0 || a.Height <= 0:
		a.Width, a.Height = width, height
	case !sameShape(a.Width, a.Height, width, height):
		turn = orientation()
		if turn < 5 || turn > 8 || !sameShape(a.Height, a.Width, width, height) {
			return nil, fmt.Errorf("the boxes were drawn on a picture of %gx%g, but the photo is %dx%d", a.Width, a.Height, size.X, size.Y)
		}
	}
	pixel := func(x, y float64) image.Point {
		x, y = upright(min(max(x/a.Width, 0), 1), min(max(y/a.Height, 0), 1), turn)
		return image.Pt(int(math.Round(x*width)), int(math.Round(y*height)))
	}
	var boxes []learn.Box
	for _, o := range a.Objects {
		rect := image.Rectangle{pixel(o.Box[0], o.Box[1]), pixel(o.Box[2], o.Box[3])}.Canon()
		if !rect.Empty() {
			boxes = append(boxes, learn.Box{Category: o.Category, Rect: rect, Difficult: o.Difficult})
		}
	}
	return boxes, nil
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

// Name tidies the name of a category, or says why it cannot be one.
func Name(raw string) (string, error) {
	name := norm.NFC.String(strings.TrimSpace(strings.ReplaceAll(raw, "\u00a0", " "))) // nobody types a no-break space in --pin
	switch {
	case name == "":
		return "", errors.New("a category has no name")
	case len(name) > model.MaxNameBytes:
		return "", fmt.Errorf("the name %.30q… is longer than the limit of %d bytes", name, model.MaxNameBytes)
	case strings.ContainsRune(name, utf8.RuneError):
		return "", fmt.Errorf("the name %q is not UTF-8: save it as UTF-8", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", fmt.Errorf("the name %q holds a control character", name)
	}
	return name, nil
}

// text obeys and removes a byte order mark, which Windows programs write.
func text(data []byte) []byte {
	decoded, _, _ := transform.Bytes(encoding.BOMOverride(transform.Nop), data) // bad bytes are replaced, not refused
	return decoded
}

func number(word string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%.30q is not a number such as 12 or 0.5", word)
	}
	return value, nil
}
