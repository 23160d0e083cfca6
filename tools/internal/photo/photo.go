// Package photo finds and reads photos on a desktop, where HEIC is read too.
package photo

import (
	"fmt"
	"image"
	"os"

	"seelatch/capture"
)

// Read returns the upright, full-range picture in a file. The error is one line that names the file.
func Read(path string) (*image.YCbCr, error) {
	if !looksLikeHEIC(path) {
		return capture.ReadPhoto(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	picture, err := decodeHEIC(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

// Orientation returns the EXIF orientation that Read obeys, from 1 to 8, or 0 if the photo states none.
func Orientation(path string) int {
	return capture.PhotoOrientation(path)
}
