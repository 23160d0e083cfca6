// Package thumb judges the picture as a whole, from a thumbnail: whether it can be trusted, and whether a part
// of it still looks as it did.
package thumb

import (
	"image"
	"math"
)

// The thumbnail's size, whatever the frame's shape.
const (
	columns, rows = 64, 48
	cells         = columns * rows
)

// Area is a part of the picture, in fractions of its width and height.
type Area struct{ Left, Top, Right, Bottom float64 }

var whole = Area{0, 0, 1, 1}

// Thumbnail is a frame reduced to a coarse grid.
type Thumbnail struct {
	luma   [cells]uint8
	cb, cr [cells]uint8
}

// Sample fills the thumbnail from a frame, with nine pixels a cell.
func (t *Thumbnail) Sample(frame *image.YCbCr) {
	const taps = 3
	bounds := frame.Rect
	var xs [columns * taps]int
	for i := range xs {
		xs[i] = (2*i + 1) * bounds.Dx() / (2 * len(xs))
	}
	for row := range rows {
		var sums [columns]int
		for tap := range taps {
			line := frame.Y[(2*(row*taps+tap)+1)*bounds.Dy()/(2*rows*taps)*frame.YStride:]
			for column := range sums {
				sums[column] += int(line[xs[taps*column]]) + int(line[xs[taps*column+1]]) + int(line[xs[taps*column+2]])
			}
		}
		y := bounds.Min.Y + (2*row+1)*bounds.Dy()/(2*rows)
		for column, sum := range sums {
			cell, centre := row*columns+column, frame.COffset(bounds.Min.X+xs[taps*column+1], y)
			t.luma[cell], t.cb[cell], t.cr[cell] = uint8(sum/(taps*taps)), frame.Cb[centre], frame.Cr[centre]
		}
	}
}

// Likeness is the correlation of two thumbnails within an area: 1 for the same pattern in any light, and 0 when
// either has no pattern there.
func Likeness(a, b *Thumbnail, area Area) float64 {
	index := func(fraction float64, count int) int {
		return min(count, max(0, int(math.Round(fraction*float64(count)))))
	}
	var n, sumA, sumB, sumAA, sumBB, sumAB int64
	for row := index(area.Top, rows); row < index(area.Bottom, rows); row++ {
		for column := index(area.Left, columns); column < index(area.Right, columns); column++ {
			x, y := int64(a.luma[row*columns+column]), int64(b.luma[row*columns+column])
			n, sumA, sumB, sumAA, sumBB, sumAB = n+1, sumA+x, sumB+y, sumAA+x*x, sumBB+y*y, sumAB+x*y
		}
	}
	spreadA, spreadB := n*sumAA-sumA*sumA, n*sumBB-sumB*sumB
	if spreadA <= n*n || spreadB <= n*n { // a deviation of one level is noise
		return 0
	}
	return float64(n*sumAB-sumA*sumB) / math.Sqrt(float64(spreadA)*float64(spreadB))
}

// NearCopy reports whether two pictures differ by no more than noise. The smallest thing that can be found covers
// five times the share that may differ.
func NearCopy(a, b *Thumbnail) bool {
	const noise, few = 12, 0.005
	return share(func(cell int) bool {
		return distance(a.luma[cell], b.luma[cell]) > noise || distance(a.cb[cell], b.cb[cell])+distance(a.cr[cell], b.cr[cell]) > 3*noise
	}) < few
}

// percentiles of the luma.
type percentiles struct{ p1, p15, p85, p99 int }

func (t *Thumbnail) percentiles() percentiles {
	var histogram [256]int
	for _, level := range &t.luma {
		histogram[level]++
	}
	at := func(percent int) int {
		level := 0
		for below := histogram[0]; below*100 < percent*cells; below += histogram[level] {
			level++
		}
		return level
	}
	return percentiles{at(1), at(15), at(85), at(99)}
}

// share is the fraction of cells that pass a test.
func share(test func(cell int) bool) float64 {
	count := 0
	for cell := range cells {
		if test(cell) {
			count++
		}
	}
	return float64(count) / cells
}

func distance(a, b uint8) int { return int(max(a, b) - min(a, b)) }
