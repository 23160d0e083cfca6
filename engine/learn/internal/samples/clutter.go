package samples

import (
	"image"
	"math"
	"math/rand/v2"
)

// Clutter makes a picture of things that are no category: random shapes, plain, shaded, striped, noisy or
// blurred, over a background photo. It stands in for all that the user's background photos never happened to show.
func Clutter(photo *image.YCbCr, shapes int, r *rand.Rand) *image.YCbCr {
	out := Copy(photo)
	long := float64(max(photo.Rect.Dx(), photo.Rect.Dy()))
	for i := range shapes {
		// Later shapes are smaller, as detail lies on top of large things.
		radius := long / 3.5 * (0.3 + r.Float64()) / math.Sqrt(float64(1+i))
		newBlob(photo, radius, r).paint(out, r)
	}
	return out
}

// blob is an ellipse or a rectangle at any angle.
type blob struct {
	x, y, along, across float64
	sin, cos            float64
	square              bool
	colour              [3]float64
	shade, noise        float64 // in grey levels
	stripes, period     float64
	blur                float64 // the share of the radius over which it fades out
}

func newBlob(photo *image.YCbCr, radius float64, r *rand.Rand) blob {
	stretch := math.Exp(r.Float64())
	b := blob{
		x: r.Float64() * float64(photo.Rect.Dx()), y: r.Float64() * float64(photo.Rect.Dy()),
		along: radius * stretch, across: radius / stretch, square: r.IntN(2) == 0,
		colour: [3]float64{255 * r.Float64(), 128 + 14*r.NormFloat64(), 128 + 14*r.NormFloat64()},
		shade:  25 * r.NormFloat64(), noise: 20 * max(r.NormFloat64(), 0),
		stripes: 30 * max(r.NormFloat64()-0.5, 0), period: 4 + 14*r.Float64(),
	}
	angle := r.Float64() * math.Pi
	if r.IntN(2) == 0 {
		angle = float64(r.IntN(2)) * math.Pi / 2 // much of the world is upright or level
	}
	if r.IntN(4) == 0 {
		b.blur, b.square, b.stripes, b.noise = 0.1+0.6*r.Float64(), false, 0, 0
	}
	b.sin, b.cos = math.Sincos(angle)
	return b
}

func (b blob) paint(picture *image.YCbCr, r *rand.Rand) {
	reachX, reachY := math.Abs(b.along*b.cos)+math.Abs(b.across*b.sin), math.Abs(b.along*b.sin)+math.Abs(b.across*b.cos)
	area := image.Rect(int(b.x-reachX), int(b.y-reachY), int(b.x+reachX)+1, int(b.y+reachY)+1).Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			dx, dy := float64(x)-b.x, float64(y)-b.y
			u, v := (dx*b.cos+dy*b.sin)/b.along, (dy*b.cos-dx*b.sin)/b.across
			if u*u > 1 || v*v > 1 || !b.square && u*u+v*v > 1 {
				continue
			}
			luma := b.colour[0] + b.shade*v + b.stripes*float64(int((v+1)*b.across/b.period*2)%2)
			if b.noise > 0 {
				luma += b.noise * (2*r.Float64() - 1)
			}
			opacity := float32(1)
			if b.blur > 0 {
				opacity = float32(min((1-math.Sqrt(u*u+v*v))/b.blur, 1))
			}
			blend(picture, x, y, [3]float32{float32(luma), float32(b.colour[1]), float32(b.colour[2])}, opacity)
		}
	}
}
