package capture

import (
	"errors"
	"fmt"
	"image"
	"image/color"
)

const (
	maxFrameSide   = 8192
	maxPhotoBytes  = 256 << 20
	maxPhotoPixels = 128_000_000
)

// limits are checked against a picture's header, before memory is taken for its pixels.
type limits struct {
	photo     bool // from a file, which may be larger than a camera's frame
	maxPixels int  // Options.MaxPixels
}

// maxFileBytes leaves room for an uncompressed picture of the largest size.
func (l limits) maxFileBytes() int64 {
	const bytesPerPixel = 3
	if l.maxPixels == 0 {
		return maxPhotoBytes
	}
	return min(maxPhotoBytes, bytesPerPixel*int64(l.maxPixels)+1<<20)
}

func (l limits) checkSize(width, height int) error {
	pixels := float64(width) * float64(height)
	switch {
	case width < 1 || height < 1:
		return errors.New("the picture has no pixels")
	case l.maxPixels > 0 && pixels > float64(l.maxPixels):
		return fmt.Errorf("the picture is %dx%d, and the limit is %g megapixels: make it smaller%s", width, height, float64(l.maxPixels)/1e6, raiseLimit)
	case l.photo && pixels > maxPhotoPixels:
		return fmt.Errorf("the picture is %dx%d, and the limit is %d megapixels: make it smaller", width, height, maxPhotoPixels/1_000_000)
	case (!l.photo || l.maxPixels > 0) && max(width, height) > maxFrameSide:
		return fmt.Errorf("a frame of %dx%d is not possible: each side is from 1 to %d pixels", width, height, maxFrameSide)
	}
	return nil
}

const raiseLimit = ", or raise max_megapixels under [camera]"

// checkEncoded also refuses the kinds of file whose decoders need several times the usual memory.
func (l limits) checkEncoded(header image.Config, format string, data []byte) error {
	if err := l.checkSize(header.Width, header.Height); err != nil || l.maxPixels == 0 {
		return err
	}
	kind, cost := "", 1
	switch {
	case format == "jpeg" && isProgressive(data):
		kind, cost = "progressive JPEG", 3 // four more bytes a sample, for the coefficients
	case header.ColorModel == color.RGBA64Model, header.ColorModel == color.NRGBA64Model:
		kind, cost = "16-bit picture", 3
	case header.ColorModel == color.CMYKModel, format != "jpeg" && format != "png":
		kind, cost = format+" picture of this kind", 2 // it is held twice
	}
	if header.Width*header.Height > l.maxPixels/cost {
		return fmt.Errorf("the picture is %dx%d, and the limit for a %s is %.3g megapixels: save it as an ordinary JPEG%s",
			header.Width, header.Height, kind, float64(l.maxPixels/cost)/1e6, raiseLimit)
	}
	return nil
}
