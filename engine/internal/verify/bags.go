// Package verify is stage 6: a closer look at the few boxes that won the vote.
package verify

import (
	"image"
	"math"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/simd"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const (
	// boxArea is the number of compositions that a box covers at its own level.
	boxArea = 40
	// mostTaps bounds the compositions that one bag is made of.
	mostTaps = 256
	// ringDepth is that of the surround, as a share of the box's mean side.
	ringDepth = 0.3
	// coreShare is the side of the core over that of the box.
	coreShare = 0.55
)

// Describer makes the normalised bags of a box and of its surround. A vote is a sum over compositions,
// so it cannot tell how alike a box and its surround are; these can.
type Describer struct {
	values []float32
	spare  []float32 // three bags
	taps   []simd.Tap
}

// NewDescriber allocates a describer.
func NewDescriber(dims int) *Describer {
	return &Describer{make([]float32, max(model.DetailSize(dims), model.SidesSize(dims))), make([]float32, 3*dims), make([]simd.Tap, 0, 4*mostTaps)}
}

// Describe returns model.BoxBags bags and then the similarities, which hold until the next call.
// fields are a frame's levels, finest first, and mean is the model's.
func (d *Describer) Describe(fields []compose.Field, box geom.Box, mean []float32) []float32 {
	dims := len(mean)
	level := Level(fields, box)
	own, fine := &fields[level], &fields[max(level-2, 0)]
	bag := func(i int) []float32 { return d.values[i*dims:][:dims] }
	inside, detail, core, surround := bag(0), bag(1), bag(2), bag(3)
	d.pool(inside, own, box.Rect(own.Grid), mean)
	under := box.Rect(fine.Grid)
	d.pool(detail, fine, under, mean)
	d.pool(core, fine, box.Scaled(coreShare).Rect(fine.Grid), mean)

	between, half := &fields[max(level-1, 0)], box.Scaled(0.5)
	for quarter := range 4 {
		x, y := (float32(quarter%2)-0.5)*half.Width(), (float32(quarter/2)-0.5)*half.Height()
		d.pool(bag(4+quarter), between, half.Plus(geom.Box{Left: x, Top: y, Right: x, Bottom: y}, 1).Rect(between.Grid), mean)
	}

	similarity := d.values[model.BoxBags*dims:]
	clear(similarity)
	clear(surround)
	reach := max(int(ringDepth*float32(math.Sqrt(float64(under.Dx()*under.Dy())))+0.5), 1)
	side := d.spare[:dims]
	most, sides := float32(-1), 0
	for _, strip := range geom.Beside(under, reach) {
		strip = strip.Intersect(image.Rectangle{Max: fine.Grid})
		if strip.Empty() {
			continue
		}
		d.pool(side, fine, strip, mean)
		simd.AddScaled(surround, side, 0.25)
		alike := simd.Dot(side, detail)
		most = max(most, alike)
		similarity[0] += alike / 4
		similarity[1] += simd.Dot(side, core) / 4
		sides++
	}
	if sides > 0 {
		similarity[2] = most
	}
	similarity[3] = float32(4-sides) / 4
	similarity[4] = simd.Dot(core, detail)
	similarity[5] = float32(math.Log(float64(box.Area()))) / 4
	return d.values[:model.BagsSize(dims)]
}

// Score weighs a description.
func Score(linear *model.Linear, x []float32) float32 {
	return simd.Dot(linear.Weights, x) + linear.Bias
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

// pool writes the direction in which an area's compositions differ from the mean one.
func (d *Describer) pool(dst []float32, field *compose.Field, area image.Rectangle, mean []float32) {
	step, across, down := 1, area.Dx(), area.Dy()
	for across*down > mostTaps {
		step++
		across, down = (area.Dx()+step-1)/step, (area.Dy()+step-1)/step
	}
	weight := 1 / float32(across*down)
	taps, next := d.taps[:across*down], int32(step*field.Dims)
	for y := range down {
		offset, row := int32(((area.Min.Y+y*step)*field.Grid.X+area.Min.X)*field.Dims), taps[y*across:][:across]
		for x := range row {
			row[x] = simd.Tap{Offset: offset, Weight: weight}
			offset += next
		}
	}
	direction(dst, field, taps, mean)
}

func direction(dst []float32, field *compose.Field, taps []simd.Tap, mean []float32) {
	simd.Mix(dst, field.Values, taps)
	simd.Root(dst)
	simd.AddScaled(dst, mean, -1)
	simd.AddScaled(dst, dst, 1/float32(math.Sqrt(float64(simd.Dot(dst, dst))+1e-4))-1)
}
