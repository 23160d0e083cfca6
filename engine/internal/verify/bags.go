// Package verify is stage 6: a closer look at the few boxes that won the vote.
package verify

import (
	"image"
	"math"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/geom"
	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

const (
	// boxArea is the number of compositions that a box covers at its own level.
	boxArea = 40
	// mostTaps bounds the compositions that one bag is made of.
	mostTaps = 256
)

var (
	Weights  = [8]float32{1, 1, 1, 1, 0, 0, 1, 0}
	RingSize = float32(0.3)
	Finer    = 2
	Squares  = false
)

// Describer makes the normalised bags of a box and of its surround. A vote is a sum over compositions,
// so it cannot tell how alike a box and its surround are; these can.
type Describer struct {
	values []float32
	side   []float32
	taps   []simd.Tap
}

// NewDescriber allocates a describer.
func NewDescriber(dims int) *Describer {
	return &Describer{make([]float32, model.BagsSize(dims)), make([]float32, dims), make([]simd.Tap, 0, 4*mostTaps)}
}

// Describe returns model.BoxBags bags and then the likenesses, which hold until the next call.
// fields are a frame's levels, finest first, and mean is the mean composition of the training photos.
func (d *Describer) Describe(fields []compose.Field, box geom.Box, mean []float32) []float32 {
	dims := len(mean)
	level := Level(fields, box)
	own, fine := &fields[level], &fields[max(level-Finer, 0)]
	bag := func(i int) []float32 { return d.values[i*dims:][:dims] }
	inside, detail, core, surround := bag(0), bag(1), bag(2), bag(3)
	d.pool(inside, own, box.Rect(own.Grid), mean)
	under := box.Rect(fine.Grid)
	d.pool(detail, fine, under, mean)
	d.pool(core, fine, box.Scaled(0.55).Rect(fine.Grid), mean)

	likeness := d.values[model.BoxBags*dims:]
	clear(likeness)
	clear(surround)
	reach := max(int(RingSize*float32(math.Sqrt(float64(under.Dx()*under.Dy())))+0.5), 1)
	most, sides := float32(-1), 0
	for _, shift := range [4]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		strip := beside(under, shift, reach).Intersect(image.Rectangle{Max: fine.Grid})
		if strip.Empty() {
			continue
		}
		d.pool(d.side, fine, strip, mean)
		simd.AddScaled(surround, d.side, 0.25)
		most = max(most, simd.Dot(d.side, detail))
		likeness[0] += simd.Dot(d.side, detail) / 4
		likeness[1] += simd.Dot(d.side, core) / 4
		sides++
	}
	if sides > 0 {
		likeness[2] = most
	}
	likeness[3] = float32(4-sides) / 4
	likeness[4] = simd.Dot(core, detail)
	likeness[5] = float32(math.Log(float64(box.Area()))) / 4
	for i := range likeness {
		likeness[i] *= Weights[6]
	}
	// second order
	if Weights[4] > 0 {
		out := bag(4)
		clear(out)
		for y := under.Min.Y; y < under.Max.Y; y++ {
			for x := under.Min.X; x < under.Max.X; x++ {
				for k, v := range fine.At(x, y) {
					if v > out[k] {
						out[k] = v
					}
				}
			}
		}
		var avg float32
		simd.Root(out)
		for _, v := range out {
			avg += v / float32(dims)
		}
		for k := range out {
			out[k] -= avg
		}
		normalise(out)
	}
	if Weights[5] > 0 {
		out := d.values[5*dims : 10*dims]
		clear(out)
		var full [40 * 40]float32
		var c [40]float32
		for y := under.Min.Y; y < under.Max.Y; y++ {
			for x := under.Min.X; x < under.Max.X; x++ {
				copy(c[:], fine.At(x, y)[dims-40:])
				simd.AddScaled(c[:], mean[dims-40:], -1)
				for k, v := range c {
					simd.AddScaled(full[k*40:][:40], c[:], v)
				}
			}
		}
		n := 0
		for i := range 40 {
			for j := range i + 1 {
				v := full[i*40+j]
				out[n] = float32(math.Copysign(math.Sqrt(math.Abs(float64(v))), float64(v)))
				n++
			}
		}
		normalise(out)
	}
	for b := range model.BoxBags {
		for k := range bag(b) {
			bag(b)[k] *= Weights[min(b, 5)]
		}
	}
	return d.values
}

// Level returns the field on which a box is about as large as a window.
func Level(fields []compose.Field, box geom.Box) int {
	area := box.Area() * float32(fields[0].Grid.X*fields[0].Grid.Y)
	level := 0
	for ; area > boxArea*math.Sqrt2 && level+1 < len(fields); area /= 2 {
		level++
	}
	return level
}

// beside is the strip of the given depth along one side of a rectangle.
func beside(r image.Rectangle, side image.Point, depth int) image.Rectangle {
	switch {
	case side.X < 0:
		r.Min.X, r.Max.X = r.Min.X-depth, r.Min.X
	case side.X > 0:
		r.Min.X, r.Max.X = r.Max.X, r.Max.X+depth
	case side.Y < 0:
		r.Min.Y, r.Max.Y = r.Min.Y-depth, r.Min.Y
	default:
		r.Min.Y, r.Max.Y = r.Max.Y, r.Max.Y+depth
	}
	return r
}

// pool writes the direction in which an area's compositions differ from the mean one.
func (d *Describer) pool(dst []float32, field *compose.Field, area image.Rectangle, mean []float32) {
	step := 1
	for (area.Dx()+step-1)/step*((area.Dy()+step-1)/step) > mostTaps {
		step++
	}
	weight := 1 / float32((area.Dx()+step-1)/step*((area.Dy()+step-1)/step))
	taps := d.taps[:0]
	for y := area.Min.Y; y < area.Max.Y; y += step {
		for x := area.Min.X; x < area.Max.X; x += step {
			taps = append(taps, simd.Tap{Offset: int32((y*field.Grid.X + x) * field.Dims), Weight: weight})
		}
	}
	simd.Mix(dst, field.Values, taps)
	if Squares {
		simd.Root(dst)
		for k, m := range mean {
			dst[k] -= float32(math.Sqrt(float64(m)))
		}
	} else {
		simd.AddScaled(dst, mean, -1)
	}
	normalise(dst)
}

func normalise(v []float32) {
	length := float32(math.Sqrt(float64(simd.Dot(v, v)) + 1e-4))
	simd.AddScaled(v, v, 1/length-1)
}
