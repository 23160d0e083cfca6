// Package capturetest stands in for cameras in tests.
package capturetest

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"

	"seelatch/capture"
)

// Encode returns a picture as a camera would send it, with rows padded to a multiple of align bytes.
func Encode(picture image.Image, format capture.Format, levels capture.Range, align int) capture.Packet {
	size := picture.Bounds().Size()
	e := encoder{picture: picture, limited: levels == capture.Limited}
	padded := func(n int) int { return (n + align - 1) / align * align }
	pairs, stride := (size.X+1)/2, padded(size.X)
	const y, cb, cr = 0, 1, 2
	switch format {
	case capture.MJPEG:
		var data bytes.Buffer
		_ = jpeg.Encode(&data, picture, &jpeg.Options{Quality: 95}) // writing to memory cannot fail
		return capture.Packet{Data: data.Bytes(), Format: format}
	case capture.YUYV, capture.UYVY:
		stride = padded(4 * pairs)
		e.plane(stride, 2*pairs, 1, func(column, row int) []byte {
			pair := []byte{e.at(column, row)[y], e.at(column&^1, row)[cb+column%2]}
			if format == capture.UYVY {
				pair[0], pair[1] = pair[1], pair[0]
			}
			return pair
		})
	case capture.RGB, capture.BGR:
		stride = padded(3 * size.X)
		e.plane(stride, size.X, 1, func(column, row int) []byte {
			c := e.rgb(column, row)
			if format == capture.BGR {
				c.R, c.B = c.B, c.R
			}
			return []byte{c.R, c.G, c.B}
		})
	default:
		e.plane(stride, size.X, 1, func(column, row int) []byte { return e.at(column, row)[y:cb] })
	}
	if format == capture.NV12 {
		e.plane((stride+1)&^1, pairs, 2, func(column, row int) []byte { return e.at(2*column, row)[cb:] })
	}
	if format == capture.YUV420 {
		e.plane((stride+1)/2, pairs, 2, func(column, row int) []byte { return e.at(2*column, row)[cb:cr] })
		e.plane((stride+1)/2, pairs, 2, func(column, row int) []byte { return e.at(2*column, row)[cr:] })
	}
	return capture.Packet{Data: e.data, Format: format, Width: size.X, Height: size.Y, Stride: stride, Range: levels}
}

type encoder struct {
	picture image.Image
	limited bool
	data    []byte
}

func (e *encoder) plane(stride, columns, rowStep int, sample func(column, row int) []byte) {
	const padding = 0x55
	for row := 0; row < e.picture.Bounds().Dy(); row += rowStep {
		end := len(e.data) + stride
		for column := range columns {
			e.data = append(e.data, sample(column, row)...)
		}
		e.data = append(e.data, bytes.Repeat([]byte{padding}, end-len(e.data))...)
	}
}

func (e *encoder) rgb(x, y int) color.RGBA {
	bounds := e.picture.Bounds()
	r, g, b, _ := e.picture.At(min(bounds.Min.X+x, bounds.Max.X-1), bounds.Min.Y+y).RGBA()
	return color.RGBA{R: uint8(r >> 8), G: uint8(g >> 8), B: uint8(b >> 8)}
}

// at returns a pixel's Y, Cb and Cr.
func (e *encoder) at(x, y int) []byte {
	c := e.rgb(x, y)
	luma, cb, cr := color.RGBToYCbCr(c.R, c.G, c.B)
	if !e.limited {
		return []byte{luma, cb, cr}
	}
	chroma := func(v uint8) byte { return byte(math.Round(128 + (float64(v)-128)*224/255)) }
	return []byte{byte(math.Round(16 + float64(luma)*219/255)), chroma(cb), chroma(cr)}
}
