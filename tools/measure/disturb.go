package main

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
)

// disturbance changes a frame in place.
type disturbance func(frame *image.YCbCr, r *rand.Rand)

// disturbed is the visitors' frames, after some disturbances.
func disturbed(disturbances ...disturbance) footage {
	return rewritten(visitors, func(names []string) []string { return names }, func(n int, frame *image.YCbCr) image.Image {
		for _, disturb := range disturbances {
			disturb(frame, rand.New(rand.NewPCG(1, uint64(n))))
		}
		return frame
	})
}

func level(v float64) byte { return byte(min(max(v+0.5, 0), 255)) }

func brightness(gain float64) disturbance {
	return func(frame *image.YCbCr, _ *rand.Rand) {
		for i, v := range frame.Y {
			frame.Y[i] = level(gain * float64(v))
		}
		for i := range frame.Cb {
			frame.Cb[i], frame.Cr[i] = level(128+gain*(float64(frame.Cb[i])-128)), level(128+gain*(float64(frame.Cr[i])-128))
		}
	}
}

func grey(frame *image.YCbCr, _ *rand.Rand) {
	for i := range frame.Cb {
		frame.Cb[i], frame.Cr[i] = 128, 128
	}
}

// noise has a standard deviation of 8 grey levels.
func noise(frame *image.YCbCr, r *rand.Rand) {
	for i, v := range frame.Y {
		frame.Y[i] = level(float64(v) + 8*r.NormFloat64())
	}
}

// streaks draws light, slanting rectangles: long thin ones are rain, and short thick ones snow.
func streaks(count, width, length int) disturbance {
	return func(frame *image.YCbCr, r *rand.Rand) {
		for range count {
			start := image.Pt(r.IntN(frame.Rect.Dx()), r.IntN(frame.Rect.Dy()))
			for n := range width * length {
				if at := start.Add(image.Pt(n%width+n/width/4, n/width)); at.In(frame.Rect) {
					luma := &frame.Y[frame.YOffset(at.X, at.Y)]
					*luma = level(0.4*float64(*luma) + 0.6*240)
				}
			}
		}
	}
}

// knock turns and zooms the picture about its centre, and then moves it. The edge is repeated.
func knock(degrees, zoom float64, shift image.Point) disturbance {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return func(frame *image.YCbCr, _ *rand.Rand) {
		source, size := *frame, frame.Rect.Size()
		source.Y, source.Cb, source.Cr = slices.Clone(frame.Y), slices.Clone(frame.Cb), slices.Clone(frame.Cr)
		for y := range size.Y {
			for x := range size.X {
				u, v := float64(x-shift.X-size.X/2)/zoom, float64(y-shift.Y-size.Y/2)/zoom
				fromX, fromY := size.X/2+int(math.Round(cos*u+sin*v)), size.Y/2+int(math.Round(cos*v-sin*u))
				c := source.YCbCrAt(min(max(fromX, 0), size.X-1), min(max(fromY, 0), size.Y-1))
				frame.Y[frame.YOffset(x, y)], frame.Cb[frame.COffset(x, y)], frame.Cr[frame.COffset(x, y)] = c.Y, c.Cb, c.Cr
			}
		}
	}
}
