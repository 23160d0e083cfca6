package capture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

const neutralChroma = 128

// reshape gives a frame a size and a sampling, and keeps its memory if it has them already.
func reshape(frame *image.YCbCr, width, height int, ratio image.YCbCrSubsampleRatio) {
	if bounds := image.Rect(0, 0, width, height); frame.Rect != bounds || frame.SubsampleRatio != ratio {
		*frame = *image.NewYCbCr(bounds, ratio)
	}
}

// toYCbCr returns a YCbCr picture as it is, and converts any other to 4:2:0, over white.
func toYCbCr(src image.Image) *image.YCbCr {
	bounds := src.Bounds()
	if same, ok := src.(*image.YCbCr); ok && bounds.Min == (image.Point{}) {
		return same
	}
	width, height := bounds.Dx(), bounds.Dy()
	dst := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
	// Two rows at a time, so that a large photo is never held a second time in RGB.
	strip := image.NewRGBA(image.Rect(0, 0, width, 2))
	for y := 0; y < height; y += 2 {
		rows := min(2, height-y)
		draw.Draw(strip, strip.Rect, src, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		for x := 0; x < width; x += 2 {
			var sumCb, sumCr, pixels int
			for dy := range rows {
				for dx := range min(2, width-x) {
					pixel := strip.Pix[dy*strip.Stride+(x+dx)*4:][:4]
					white := 255 - pixel[3]
					luma, cb, cr := color.RGBToYCbCr(pixel[0]+white, pixel[1]+white, pixel[2]+white)
					dst.Y[(y+dy)*dst.YStride+x+dx] = luma
					sumCb, sumCr, pixels = sumCb+int(cb), sumCr+int(cr), pixels+1
				}
			}
			at := y/2*dst.CStride + x/2
			dst.Cb[at], dst.Cr[at] = uint8((sumCb+pixels/2)/pixels), uint8((sumCr+pixels/2)/pixels)
		}
	}
	return dst
}

// levels maps stored sample values to full range.
type levels struct{ luma, chroma [256]uint8 }

var (
	fullRange    = newLevels(0, 255, 255)
	limitedRange = newLevels(16, 219, 224)
)

func newLevels(black, lumaSpan, chromaSpan float64) *levels {
	clamp := func(v float64) uint8 { return uint8(min(255, max(0, math.Round(v)))) }
	var l levels
	for i := range 256 {
		l.luma[i] = clamp((float64(i) - black) * 255 / lumaSpan)
		l.chroma[i] = clamp((float64(i)-neutralChroma)*255/chromaSpan + neutralChroma)
	}
	return &l
}

// expandRange turns a limited-range picture into a full-range one, in place.
func expandRange(picture *image.YCbCr) {
	mapSamples(picture.Y, picture.Y, &limitedRange.luma)
	mapSamples(picture.Cb, picture.Cb, &limitedRange.chroma)
	mapSamples(picture.Cr, picture.Cr, &limitedRange.chroma)
}

func mapSamples(dst, src []uint8, table *[256]uint8) {
	for i, sample := range src[:len(dst)] {
		dst[i] = table[sample]
	}
}
