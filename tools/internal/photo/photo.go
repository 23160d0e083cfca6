// Package photo finds and reads photos on a desktop, where HEIC is read too.
package photo

import (
	"image"

	"github.com/gen2brain/heic"

	"seelatch/capture"
)

func init() {
	// The decoder registers only the brand "heic". These others hold the same kind of picture.
	for _, brand := range []string{"heix", "mif1"} {
		image.RegisterFormat("heic", "????ftyp"+brand, heic.Decode, heic.DecodeConfig)
	}
}

// Read returns the upright, full-range picture in a file. The error is one line that names the file.
func Read(path string) (*image.YCbCr, error) {
	return capture.ReadPhoto(path)
}

// Orientation returns the EXIF orientation that Read obeys, from 1 to 8, or 0 if the photo states none.
func Orientation(path string) int {
	return capture.PhotoOrientation(path)
}
