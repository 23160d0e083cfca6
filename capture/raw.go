package capture

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math/bits"
)

func decodeRaw(frame *image.YCbCr, p *Packet) error {
	if err := p.limits.checkSize(p.Width, p.Height); err != nil {
		return err
	}
	stride := cmp.Or(p.Stride, p.Format.rowBytes(p.Width))
	if stride < p.Format.rowBytes(p.Width) || stride > 4*maxFrameSide {
		return fmt.Errorf("rows of %d bytes do not suit %d pixels of %s", stride, p.Width, p.Format)
	}
	if want := p.Format.frameBytes(stride, p.Height); len(p.Data) < want {
		return fmt.Errorf("the frame is cut short: %d bytes of %d", len(p.Data), want)
	}
	table := fullRange
	if p.Range == Limited {
		table = limitedRange
	}
	switch p.Format {
	case YUYV, UYVY:
		decodePacked(frame, p, stride, table)
	case NV12, YUV420, Grey:
		decodePlanar(frame, p, stride, table)
	case RGB, BGR:
		decodeRGB(frame, p, stride)
	default:
		return fmt.Errorf("unknown format %q", p.Format)
	}
	return nil
}

func decodePacked(frame *image.YCbCr, p *Packet, stride int, table *levels) {
	pairs := half(p.Width)
	// An odd row ends in half a pair, which lands in the frame's padding.
	if frame.Rect != image.Rect(0, 0, p.Width, p.Height) || frame.SubsampleRatio != image.YCbCrSubsampleRatio422 || frame.YStride != 2*pairs {
		*frame = *image.NewYCbCr(image.Rect(0, 0, 2*pairs, p.Height), image.YCbCrSubsampleRatio422)
		frame.Rect.Max.X = p.Width
	}
	for y := range p.Height {
		row := p.Data[y*stride:][:4*pairs]
		luma := frame.Y[y*frame.YStride:][:2*pairs]
		cb, cr := frame.Cb[y*frame.CStride:][:pairs], frame.Cr[y*frame.CStride:][:pairs]
		if p.Format == UYVY {
			unpackRow(luma, cr, cb, row, 8, table)
		} else {
			unpackRow(luma, cb, cr, row, 0, table)
		}
	}
}

// unpackRow splits pairs of pixels that read Y, first, Y, second once they are rotated right by some bits.
func unpackRow(luma, first, second, row []byte, rotate int, table *levels) {
	second = second[:len(first)]
	for x := range first {
		pair := bits.RotateLeft32(binary.LittleEndian.Uint32(row[4*x:4*x+4:4*x+4]), -rotate)
		binary.LittleEndian.PutUint16(luma[2*x:2*x+2:2*x+2], uint16(table.luma[uint8(pair)])|uint16(table.luma[uint8(pair>>16)])<<8)
		first[x], second[x] = table.chroma[uint8(pair>>8)], table.chroma[pair>>24]
	}
}

func decodePlanar(frame *image.YCbCr, p *Packet, stride int, table *levels) {
	reshape(frame, p.Width, p.Height, image.YCbCrSubsampleRatio420)
	for y := range p.Height {
		mapSamples(frame.Y[y*frame.YStride:][:p.Width], p.Data[y*stride:], &table.luma)
	}
	chroma, chromaStride := p.Data[stride*p.Height:], p.Format.chromaStride(stride)
	for y := range half(p.Height) {
		cb, cr := frame.Cb[y*frame.CStride:][:half(p.Width)], frame.Cr[y*frame.CStride:][:half(p.Width)]
		switch p.Format {
		case YUV420:
			mapSamples(cb, chroma[y*chromaStride:], &table.chroma)
			mapSamples(cr, chroma[(half(p.Height)+y)*chromaStride:], &table.chroma)
		case NV12:
			row := chroma[y*chromaStride:]
			for x := range cb {
				cb[x], cr[x] = table.chroma[row[2*x]], table.chroma[row[2*x+1]]
			}
		default:
			for x := range cb {
				cb[x], cr[x] = neutralChroma, neutralChroma
			}
		}
	}
}

func decodeRGB(frame *image.YCbCr, p *Packet, stride int) {
	reshape(frame, p.Width, p.Height, image.YCbCrSubsampleRatio444)
	redAt, blueAt := 0, 2
	if p.Format == BGR {
		redAt, blueAt = 2, 0
	}
	for y := range p.Height {
		for x := range p.Width {
			pixel, at := p.Data[y*stride+3*x:][:3], y*frame.CStride+x
			frame.Y[y*frame.YStride+x], frame.Cb[at], frame.Cr[at] = color.RGBToYCbCr(pixel[redAt], pixel[1], pixel[blueAt])
		}
	}
}
