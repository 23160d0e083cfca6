package review

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seelatch/capture"
	"seelatch/tools/internal/label"
	"seelatch/tools/internal/photo"
)

// save writes a Pascal VOC file beside the photo. It replaces a file only if that is as this review wrote it.
func (it *item) save(size image.Point, boxes []box, incomplete bool) error {
	path := labelPath(it.photo.Name)
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return photo.Explain(path, err)
	case !it.Saved || !bytes.Equal(old, it.written):
		return fmt.Errorf("%s was written by something else, and is left as it is: delete it to save these boxes", path)
	}
	data, err := label.EncodeVOC(filepath.Base(it.photo.Name), it.annotation(size, boxes, incomplete))
	if err != nil {
		return err
	}
	if err := photo.Replace(path, data); err != nil {
		return err
	}
	it.Boxes, it.Incomplete, it.written = boxes, incomplete, data
	it.Saved, it.Version = true, it.Version+1
	return nil
}

// annotation marks a folder's category as absent if it has no box, since training would otherwise find one for it.
func (it *item) annotation(size image.Point, boxes []box, incomplete bool) label.Annotation {
	a := label.Annotation{Width: float64(size.X), Height: float64(size.Y), Incomplete: incomplete}
	for _, b := range boxes {
		a.Objects = append(a.Objects, label.Object{
			Category: b.Category, Box: [4]float64{float64(b.Box[0]), float64(b.Box[1]), float64(b.Box[2]), float64(b.Box[3])},
		})
	}
	for _, category := range it.Categories {
		if !slices.ContainsFunc(boxes, func(b box) bool { return b.Category == category }) {
			a.Absent = append(a.Absent, category)
		}
	}
	return a
}

// labelPath is a.xml for a.jpg, but a.jpg.xml if there is an a.png too, which a.xml would label as well.
func labelPath(photoPath string) string {
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	own := filepath.Base(photoPath)
	neighbours, _ := os.ReadDir(filepath.Dir(photoPath)) // if that fails, so will writing
	if slices.ContainsFunc(neighbours, func(other os.DirEntry) bool {
		return other.Name() != own && capture.IsPhoto(other.Name()) && photo.Fold(stem(other.Name())) == photo.Fold(stem(own))
	}) {
		return photoPath + ".xml"
	}
	return stem(photoPath) + ".xml"
}
