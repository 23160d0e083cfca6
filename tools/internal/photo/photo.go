// Package photo finds and reads photos on a desktop, where HEIC is read too.
package photo

import (
	"image"
	"os"

	"github.com/gen2brain/heic"
	"github.com/kovidgoyal/imaging/prism/meta/autometa"
	"github.com/rwcarlsen/goexif/exif"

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

// Orientation returns a photo's EXIF orientation, from 1 to 8, or 0 if it states none that can be read.
func Orientation(path string) int {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	meta, _, err := autometa.Load(file)
	if err != nil || meta == nil {
		return 0
	}
	tags, _ := meta.Exif() // damage elsewhere in the metadata may still leave this tag
	if tags == nil {
		return 0
	}
	tag, err := tags.Get(exif.Orientation)
	if err != nil || tag.Count == 0 {
		return 0
	}
	value, _ := tag.Int(0)
	return value
}
