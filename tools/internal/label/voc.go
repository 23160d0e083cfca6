package label

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

type vocAnnotation struct {
	XMLName xml.Name
	Width   string      `xml:"size>width"`
	Height  string      `xml:"size>height"`
	Objects []vocObject `xml:"object"`
}

type vocObject struct {
	Name      string `xml:"name"`
	Difficult string `xml:"difficult"`
	Left      string `xml:"bndbox>xmin"`
	Top       string `xml:"bndbox>ymin"`
	Right     string `xml:"bndbox>xmax"`
	Bottom    string `xml:"bndbox>ymax"`
}

// VOC reads one photo's Pascal VOC file.
func VOC(data []byte) (Annotation, error) {
	decoded := text(data)
	marked := !bytes.Equal(decoded, data)
	decoder := xml.NewDecoder(bytes.NewReader(decoded))
	decoder.CharsetReader = func(charset string, input io.Reader) (io.Reader, error) {
		if marked || strings.EqualFold(charset, "utf-16") {
			return input, nil // it is UTF-8 by now, whatever it declares
		}
		declared, err := htmlindex.Get(charset)
		if err != nil {
			return nil, err
		}
		return declared.NewDecoder().Reader(input), nil
	}
	var file vocAnnotation
	err := decoder.Decode(&file)
	if errors.Is(err, io.EOF) {
		return Annotation{}, errors.New("it holds no XML: export it again, or delete it")
	}
	if err != nil {
		return Annotation{}, fmt.Errorf("%w: export it again, as Pascal VOC in UTF-8", err)
	}
	if !strings.EqualFold(file.XMLName.Local, "annotation") {
		return Annotation{}, ErrOtherFormat
	}
	var annotation Annotation
	// Many tools leave the size empty. It is then taken to be the photo's.
	annotation.Width, _ = number(file.Width)
	annotation.Height, _ = number(file.Height)
	for i, o := range file.Objects {
		object, err := o.object()
		if err != nil {
			return Annotation{}, fmt.Errorf("object %d: %w", i+1, err)
		}
		annotation.Objects = append(annotation.Objects, object)
	}
	return annotation, nil
}

func (o vocObject) object() (object Object, err error) {
	object.Category, err = Name(o.Name)
	if err != nil {
		return Object{}, err
	}
	for i, word := range []string{o.Left, o.Top, o.Right, o.Bottom} {
		object.Box[i], err = number(word)
		if err != nil {
			return Object{}, fmt.Errorf("bndbox %s: %w", [...]string{"xmin", "ymin", "xmax", "ymax"}[i], err)
		}
	}
	b := object.Box
	if max(b[0], b[1], b[2], b[3]) <= 1 && b != [4]float64{} {
		return Object{}, errors.New("the box is in fractions of the photo, but Pascal VOC needs pixels")
	}
	// VOC counts pixels from 1, and includes both ends.
	object.Box = [4]float64{min(b[0], b[2]) - 1, min(b[1], b[3]) - 1, max(b[0], b[2]), max(b[1], b[3])}
	object.Difficult, _ = strconv.ParseBool(strings.TrimSpace(o.Difficult)) // also "Unspecified", or nothing
	return object, nil
}
