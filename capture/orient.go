package capture

import "image"

// orientation says how to get from a pixel of the upright picture to the stored one: swap x and y, then mirror.
type orientation struct{ swap, mirrorX, mirrorY bool }

var (
	upright          = orientation{}
	turnRight        = orientation{swap: true, mirrorY: true}
	turnHalf         = orientation{mirrorX: true, mirrorY: true}
	turnLeft         = orientation{swap: true, mirrorX: true}
	exifOrientations = [...]orientation{
		1: upright,
		2: {mirrorX: true},
		3: turnHalf,
		4: {mirrorY: true},
		5: {swap: true},
		6: turnRight,
		7: {swap: true, mirrorX: true, mirrorY: true},
		8: turnLeft,
	}
)

// bounds returns those of the upright picture.
func (o orientation) bounds(stored image.Rectangle) image.Rectangle {
	if o.swap {
		return image.Rect(0, 0, stored.Dy(), stored.Dx())
	}
	return image.Rect(0, 0, stored.Dx(), stored.Dy())
}

func (o orientation) source(stored image.Rectangle, x, y int) (int, int) {
	if o.swap {
		x, y = y, x
	}
	if o.mirrorX {
		x = stored.Dx() - 1 - x
	}
	if o.mirrorY {
		y = stored.Dy() - 1 - y
	}
	return stored.Min.X + x, stored.Min.Y + y
}

// apply fills dst with one part of the upright picture.
func (o orientation) apply(dst, src *image.YCbCr, part image.Rectangle) {
	width, height := part.Dx(), part.Dy()
	reshape(dst, width, height, image.YCbCrSubsampleRatio420)
	step := src.YOffset(o.source(src.Rect, 1, 0)) - src.YOffset(o.source(src.Rect, 0, 0))
	for y := range height {
		row := dst.Y[y*dst.YStride:][:width]
		from := src.YOffset(o.source(src.Rect, part.Min.X, part.Min.Y+y))
		if step == 1 {
			copy(row, src.Y[from:])
			continue
		}
		for x := range row {
			row[x] = src.Y[from]
			from += step
		}
	}
	for y := 0; y < height; y += 2 {
		to := y / 2 * dst.CStride
		for x := 0; x < width; x += 2 {
			from := src.COffset(o.source(src.Rect, part.Min.X+x, part.Min.Y+y))
			dst.Cb[to], dst.Cr[to] = src.Cb[from], src.Cr[from]
			to++
		}
	}
}
