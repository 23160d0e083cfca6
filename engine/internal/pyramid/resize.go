package pyramid

import (
	"image"
	"math"

	"seelatch/engine/internal/simd"
)

// Resizer scales planes of one size to another. It halves them until they are less than twice too
// large, so that every pixel counts, and interpolates the rest of the way.
type Resizer struct {
	halves []Plane
	rows   []sample // nil when halving is all that it takes
	spans  []simd.Span
	in     []byte
	out    []byte
}

// sample lies between the pixels before and after; weight is the latter's.
type sample struct{ before, after, weight int }

// NewResizer plans the scaling between two sizes that are not empty.
func NewResizer(from, to image.Point) *Resizer {
	r := new(Resizer)
	// Halving drops an odd pixel, so the true extent is kept apart from the size.
	width, height := float64(from.X), float64(from.Y)
	for from.X >= 2*to.X || from.Y >= 2*to.Y {
		if from.X >= 2*to.X {
			from.X, width = from.X/2, width/2
		}
		if from.Y >= 2*to.Y {
			from.Y, height = from.Y/2, height/2
		}
		r.halves = append(r.halves, Plane{Stride: from.X, Size: from})
	}
	exact := width == float64(to.X) && height == float64(to.Y) && len(r.halves) > 0
	for i := range r.halves {
		if half := &r.halves[i]; !exact || i < len(r.halves)-1 {
			half.Pix = make([]byte, half.Size.X*half.Size.Y)
		}
	}
	if exact {
		return r
	}
	r.rows = samples(from.Y, height, to.Y)
	columns := samples(from.X, width, to.X)
	r.spans = make([]simd.Span, simd.Pad(to.X)/8)
	for x, c := range columns {
		span := &r.spans[x/8]
		start := columns[x&^7].before
		span.Start = int32(start)
		span.Index[x%8] = [2]byte{byte(c.before - start), byte(c.after - start)}
		span.Weight[x%8] = [2]byte{byte(simd.Whole - c.weight), byte(c.weight)}
	}
	r.in, r.out = make([]byte, from.X+16), make([]byte, simd.Pad(to.X))
	return r
}

func samples(pixels int, extent float64, count int) []sample {
	out := make([]sample, count)
	for i := range out {
		at := min(max((float64(i)+0.5)*extent/float64(count)-0.5, 0), float64(pixels-1))
		fixed := int(math.Round(at * simd.Whole))
		out[i] = sample{fixed / simd.Whole, min(fixed/simd.Whole+1, pixels-1), fixed % simd.Whole}
	}
	return out
}

// Resize fills dst from src.
func (r *Resizer) Resize(dst, src Plane) {
	for _, half := range r.halves {
		if half.Pix == nil {
			halve(dst, src)
			return
		}
		halve(half, src)
		src = half
	}
	for y, row := range r.rows {
		simd.Blend(r.in[:src.Size.X], src.Row(row.before), src.Row(row.after), row.weight)
		simd.Stretch(r.out, r.in, r.spans)
		copy(dst.Row(y), r.out)
	}
}

// halve halves each side on which dst is smaller than src.
func halve(dst, src Plane) {
	for y := range dst.Size.Y {
		upper, lower := y, y
		if dst.Size.Y < src.Size.Y {
			upper, lower = 2*y, 2*y+1
		}
		if dst.Size.X < src.Size.X {
			simd.Halve(dst.Row(y), src.Row(upper), src.Row(lower))
		} else {
			simd.Blend(dst.Row(y), src.Row(upper), src.Row(lower), simd.Whole/2)
		}
	}
}

// Resized returns a 4:2:0 copy of a frame at another size.
func Resized(frame *image.YCbCr, size image.Point) *image.YCbCr {
	out := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio420)
	dst := Planes(out)
	for c, src := range Planes(frame) {
		NewResizer(src.Size, dst[c].Size).Resize(dst[c], src)
	}
	return out
}
