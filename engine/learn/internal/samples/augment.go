package samples

import (
	"image"
	"math"
	"math/rand/v2"

	"seelatch/engine/internal/pyramid"
	"seelatch/internal/geom"
	"seelatch/internal/params"
)

// Augmentation is a photo as it might also have come out. The zero value is the photo itself.
type Augmentation struct {
	Mirrored bool
	Quarters int        // of a turn
	Stops    float64    // of exposure
	Noise    float64    // the standard deviation of added noise, in grey levels
	Zoom     float64    // octaves
	Shift    [2]float64 // pixels
}

// NthAugmentation is the photo, then its mirror image, and after those also lit and framed a little differently.
func NthAugmentation(p *params.Augment, n int, turnable bool, r *rand.Rand) Augmentation {
	v := Augmentation{Mirrored: Mirrored(n)}
	if n >= 2 {
		draw := func(most float64) float64 { return most * (2*r.Float64() - 1) }
		v.Stops, v.Zoom = draw(p.Stops), draw(p.Zoom)
		v.Shift = [2]float64{2 * math.Round(draw(p.Shift)/2), 2 * math.Round(draw(p.Shift)/2)}
	}
	if turnable {
		v.Quarters = n / 2 % 4
	}
	return v
}

// Mirrored reports whether the nth augmentation is a mirror image.
func Mirrored(nth int) bool { return nth%2 == 1 }

// affine maps x, y to (a[0]·x + a[1]·y + a[2], a[3]·x + a[4]·y + a[5]).
type affine [6]float64

func (a affine) apply(x, y float64) (float64, float64) {
	return a[0]*x + a[1]*y + a[2], a[3]*x + a[4]*y + a[5]
}

func (a affine) inverse() affine {
	det := a[0]*a[4] - a[1]*a[3]
	inverse := affine{a[4] / det, -a[1] / det, 0, -a[3] / det, a[0] / det, 0}
	inverse[2], inverse[5] = inverse.apply(-a[2], -a[5])
	return inverse
}

func (v Augmentation) size(from image.Point) image.Point {
	if v.Quarters%2 == 1 {
		return image.Pt(from.Y, from.X)
	}
	return from
}

// forward maps the photo's pixels to the augmented copy's.
func (v Augmentation) forward(size image.Point) affine {
	sin, cos := math.Sincos(float64(v.Quarters) * math.Pi / 2)
	scale := math.Exp2(v.Zoom)
	a := affine{scale * cos, -scale * sin, 0, scale * sin, scale * cos, 0}
	if v.Mirrored {
		a[0], a[3] = -a[0], -a[3]
	}
	w, h := float64(size.X), float64(size.Y)
	x, y := a.apply(w/2, h/2)
	to := v.size(size)
	a[2], a[5] = float64(to.X)/2+v.Shift[0]-x, float64(to.Y)/2+v.Shift[1]-y
	return a
}

// Of returns the augmented copy of a photo.
func (v Augmentation) Of(photo *Photo) *Photo {
	if v == (Augmentation{}) {
		return photo
	}
	size := photo.Picture.Rect.Size()
	forward := v.forward(size)
	out := &Photo{Picture: image.NewYCbCr(image.Rectangle{Max: v.size(size)}, photo.Picture.SubsampleRatio), Labels: photo.Labels, Fold: photo.Fold}
	dst := pyramid.Planes(out.Picture)
	for c, src := range pyramid.Planes(photo.Picture) {
		back, zero := forward.inverse(), 0.0
		if c > 0 {
			back[2], back[5], zero = back[2]/2, back[5]/2, 128
		}
		var tone [256]byte
		for i := range tone {
			tone[i] = byte(min(max(zero+(float64(i)-zero)*math.Exp2(v.Stops)+0.5, 0), 255))
		}
		warp(dst[c], src, back, &tone)
	}
	if v.Noise > 0 {
		addNoise(out.Picture.Y, v.Noise)
	}
	for _, m := range photo.Annotations {
		moved := moveBox(m.Box, forward, size, v.size(size))
		m.Box = moved.Intersect(geom.Whole)
		m.Difficult = m.Difficult || m.Box.Area() < 0.7*moved.Area()
		out.Annotations = append(out.Annotations, m)
	}
	return out
}

// addNoise adds the noise of a camera in poor light.
func addNoise(pixels []byte, deviation float64) {
	r := rand.New(rand.NewPCG(math.Float64bits(deviation), 0))
	for i, v := range pixels {
		pixels[i] = byte(min(max(float64(v)+deviation*r.NormFloat64()+0.5, 0), 255))
	}
}

// moveBox follows a box's centre and half sides.
func moveBox(box geom.Box, a affine, size, to image.Point) geom.Box {
	w, h := float64(size.X), float64(size.Y)
	x, y := a.apply(float64(box.Left+box.Right)/2*w, float64(box.Top+box.Bottom)/2*h)
	rx, ry := float64(box.Width())/2*w, float64(box.Height())/2*h
	rx, ry = math.Hypot(a[0]*rx, a[1]*ry), math.Hypot(a[3]*rx, a[4]*ry)
	w, h = float64(to.X), float64(to.Y)
	return geom.Box{Left: float32((x - rx) / w), Top: float32((y - ry) / h), Right: float32((x + rx) / w), Bottom: float32((y + ry) / h)}
}

// warp samples src bilinearly, in 16-bit fixed point, and repeats its edge.
func warp(dst, src pyramid.Plane, back affine, tone *[256]byte) {
	const one = 1 << 16
	lastX, lastY := (src.Size.X-1)*one-1, (src.Size.Y-1)*one-1
	stepX, stepY := int(math.Round(back[0]*one)), int(math.Round(back[3]*one))
	for y := range dst.Size.Y {
		fromX, fromY := back.apply(0.5, float64(y)+0.5)
		u, v := int(math.Round((fromX-0.5)*one)), int(math.Round((fromY-0.5)*one))
		row := dst.Row(y)
		for x := range row {
			atX, atY := min(max(u, 0), lastX), min(max(v, 0), lastY)
			at, fx, fy := atY>>16*src.Stride+atX>>16, atX>>8&255, atY>>8&255
			above, below := (*[2]byte)(src.Pix[at:]), (*[2]byte)(src.Pix[at+src.Stride:])
			upper, lower := int(above[0])*(256-fx)+int(above[1])*fx, int(below[0])*(256-fx)+int(below[1])*fx
			row[x] = tone[byte((upper*(256-fy)+lower*fy+one/2)>>16)]
			u, v = u+stepX, v+stepY
		}
	}
}
