package photo

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"

	"github.com/gen2brain/heic"
)

// These are the limits of capture.ReadPhoto.
const (
	maxHEICBytes  = 256 << 20
	maxHEICPixels = 128_000_000
)

// looksLikeHEIC goes by the content, since phones and chat programs often give such files the name of a JPEG.
func looksLikeHEIC(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxHEICBytes {
		return false // and capture.ReadPhoto says what is wrong
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256))
	return isHEIC(start)
}

// decodeHEIC returns the main picture, upright. It does not go through package image, where the decoder would look
// for the header in the first 4 KB alone.
func decodeHEIC(data []byte) (*image.YCbCr, error) {
	header, err := readHEIFHeader(data)
	if err != nil {
		return nil, err
	}
	if uint64(header.width)*uint64(header.height) > maxHEICPixels {
		return nil, fmt.Errorf("the picture is %dx%d, and the limit is %d megapixels: make it smaller", header.width, header.height, maxHEICPixels/1_000_000)
	}
	copy(data[8:], "heic") // the decoder refuses the other main brands unseen
	decoded, err := heic.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("the picture is damaged or of a rare kind: save it again as a JPEG")
	}
	// The decoder scrambles a plane whose rows are shorter than this.
	const shortestRow = 64
	switch picture := decoded.(type) {
	case *image.YCbCr:
		if picture.CStride >= shortestRow {
			mendStart(picture.Y, picture.YStride)
			return header.asInJPEG(picture), nil
		}
	case *image.Gray:
		if picture.Stride >= shortestRow {
			mendStart(picture.Pix, picture.Stride)
			return header.asInJPEG(withNeutralChroma(picture)), nil
		}
	case *image.NRGBA:
		if picture.Rect.Dx() >= shortestRow {
			mendStart(picture.Pix, picture.Stride)
			return fromRGB(picture.Rect, func(x, y int) (r, g, b float32) {
				c := picture.NRGBAAt(x, y)
				return float32(c.R), float32(c.G), float32(c.B)
			}), nil
		}
	}
	return nil, errors.New("a HEIC picture this small or of this kind cannot be read: save it as a JPEG or a PNG")
}

// mendStart replaces a picture's first bytes by those of the next row. The decoder frees the picture before it
// returns it, and its allocator writes there.
func mendStart(plane []byte, stride int) {
	const overwritten = 32
	if len(plane) >= 2*stride {
		copy(plane[:overwritten], plane[stride:])
	}
}

func withNeutralChroma(grey *image.Gray) *image.YCbCr {
	stride := (grey.Rect.Dx() + 1) / 2
	neutral := bytes.Repeat([]byte{128}, stride*((grey.Rect.Dy()+1)/2))
	return &image.YCbCr{
		Y: grey.Pix, YStride: grey.Stride, Cb: neutral, Cr: bytes.Clone(neutral), CStride: stride,
		SubsampleRatio: image.YCbCrSubsampleRatio420, Rect: grey.Rect,
	}
}

// asInJPEG returns a picture in full range with the BT.601 matrix. It is a copy, since the decoder's own picture
// holds on to all of the decoder's memory.
func (h heifHeader) asInJPEG(p *image.YCbCr) *image.YCbCr {
	const bt709, bt2020 = 1, 9
	kr, kb := float32(0.299), float32(0.114)
	switch {
	case h.matrix == bt709:
		kr, kb = 0.2126, 0.0722
	case h.matrix == bt2020:
		kr, kb = 0.2627, 0.0593
	case !h.limited:
		own := *p
		own.Y, own.Cb, own.Cr = bytes.Clone(p.Y), bytes.Clone(p.Cb), bytes.Clone(p.Cr)
		return &own
	}
	black, lumaGain, chromaGain := float32(0), float32(1), float32(1)
	if h.limited {
		black, lumaGain, chromaGain = 16, 255.0/219, 255.0/224
	}
	return fromRGB(p.Rect, func(x, y int) (r, g, b float32) {
		c := p.YCbCrAt(x, y)
		luma := (float32(c.Y) - black) * lumaGain
		r = luma + 2*(1-kr)*(float32(c.Cr)-128)*chromaGain
		b = luma + 2*(1-kb)*(float32(c.Cb)-128)*chromaGain
		return r, (luma - kr*r - kb*b) / (1 - kr - kb), b
	})
}

func fromRGB(bounds image.Rectangle, at func(x, y int) (r, g, b float32)) *image.YCbCr {
	level := func(v float32) uint8 { return uint8(min(255, max(0, v+0.5))) }
	picture := image.NewYCbCr(bounds, image.YCbCrSubsampleRatio444)
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			r, g, b := at(x, y)
			i := picture.YOffset(x, y)
			picture.Y[i], picture.Cb[i], picture.Cr[i] = color.RGBToYCbCr(level(r), level(g), level(b))
		}
	}
	return picture
}
