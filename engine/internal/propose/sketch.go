// Package propose suggests where an object may be in a photo, without knowing what it looks like.
package propose

import (
	"image"

	"seelatch/engine/internal/geom"
	"seelatch/engine/internal/pyramid"
)

// Proposal is a box, and how much it looks like one whole object, from 0 to 1.
type Proposal struct {
	Box        geom.Box
	Objectness float32
}

// Sketch is a small picture with all three channels at one size.
type Sketch struct {
	Size image.Point
	Pix  [][3]byte // Y, Cb, Cr
}

// NewSketch shrinks a picture by a whole factor.
func NewSketch(picture *image.YCbCr, factor int) *Sketch {
	size := picture.Rect.Size().Div(factor)
	s := &Sketch{size, make([][3]byte, size.X*size.Y)}
	small := pyramid.Plane{Pix: make([]byte, len(s.Pix)), Stride: size.X, Size: size}
	for c, plane := range pyramid.Planes(picture) {
		pyramid.NewResizer(plane.Size, size).Resize(small, plane)
		for i, v := range small.Pix {
			s.Pix[i][c] = v
		}
	}
	return s
}

// blob is a connected part of a mask.
type blob struct {
	pixels []int
}

// blobs finds the parts of a mask whose pixels lie within reach of each other.
func blobs(mask []bool, size image.Point, reach int) []blob {
	var found []blob
	seen := make([]bool, len(mask))
	for start := range mask {
		if !mask[start] || seen[start] {
			continue
		}
		pixels := []int{start}
		seen[start] = true
		for next := 0; next < len(pixels); next++ {
			x, y := pixels[next]%size.X, pixels[next]/size.X
			for v := max(y-reach, 0); v <= min(y+reach, size.Y-1); v++ {
				for i := v*size.X + max(x-reach, 0); i <= v*size.X+min(x+reach, size.X-1); i++ {
					if mask[i] && !seen[i] {
						seen[i], pixels = true, append(pixels, i)
					}
				}
			}
		}
		found = append(found, blob{pixels})
	}
	return found
}

// box surrounds the blob, less a fringe of stray pixels on each side.
func (b blob) box(size image.Point) geom.Box {
	columns, rows := make([]int, size.X), make([]int, size.Y)
	for _, i := range b.pixels {
		columns[i%size.X]++
		rows[i/size.X]++
	}
	fringe := len(b.pixels) / 100
	span := func(counts []int) (from, to int) {
		for sum := counts[0]; sum <= fringe; sum += counts[from] {
			from++
		}
		to = len(counts) - 1
		for sum := counts[to]; sum <= fringe; sum += counts[to] {
			to--
		}
		return from, to + 1
	}
	left, right := span(columns)
	top, bottom := span(rows)
	return geom.FromRect(image.Rect(left, top, right, bottom), size)
}
