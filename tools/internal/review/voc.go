package review

import (
	"encoding/xml"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seelatch/capture"
	"seelatch/tools/internal/photo"
)

type vocAnnotation struct {
	XMLName  xml.Name    `xml:"annotation"`
	Filename string      `xml:"filename"`
	Width    int         `xml:"size>width"`
	Height   int         `xml:"size>height"`
	Depth    int         `xml:"size>depth"`
	Objects  []vocObject `xml:"object"`
}

// vocObject counts pixels from 1, and includes both ends.
type vocObject struct {
	Name      string `xml:"name"`
	Difficult int    `xml:"difficult"`
	Left      int    `xml:"bndbox>xmin"`
	Top       int    `xml:"bndbox>ymin"`
	Right     int    `xml:"bndbox>xmax"`
	Bottom    int    `xml:"bndbox>ymax"`
}

// saveVOC writes a photo's boxes beside it. It replaces a file only if this review wrote that.
func saveVOC(photoPath string, size image.Point, boxes []box, again bool) error {
	path := labelPath(photoPath)
	if _, err := os.Lstat(path); err == nil && !again {
		return fmt.Errorf("%s is there already, and is left as it is: delete it to save these boxes", path)
	}
	file := vocAnnotation{Filename: filepath.Base(photoPath), Width: size.X, Height: size.Y, Depth: 3}
	for _, b := range boxes {
		file.Objects = append(file.Objects, vocObject{b.Category, 0, b.Box[0] + 1, b.Box[1] + 1, b.Box[2], b.Box[3]})
	}
	data, err := xml.MarshalIndent(file, "", "\t")
	if err != nil {
		return err
	}
	return photo.Replace(path, append(data, '\n'))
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
