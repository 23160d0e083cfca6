package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"
	"sync"

	"golang.org/x/image/draw"

	"seelatch/engine"
	"seelatch/engine/learn"
	"seelatch/tools/internal/eval"
)

// The long side of a thumbnail, in pixels. Crowds need the larger one.
const smallThumbnail, largeThumbnail = 168, 392

// card is a photo with one category's boxes.
type card struct {
	thumbnail
	Path, Name string
	Shows      string      // instead of the category
	Given      []learn.Box // by the user
	Located    []learn.Box // by training
	Incomplete bool
	Found      []engine.Detection // at the threshold
	Best       engine.Detection   // however weak
	Counts     eval.ObjectCounts
}

type thumbnail struct {
	URL  template.URL
	Size image.Point // of the photo itself, which boxes are measured in
}

// thumbnails makes each photo's thumbnail once, when it is first asked for.
type thumbnails []func() (thumbnail, error)

func newThumbnails(photos []learn.Photo, side int) (all thumbnails) {
	for _, p := range photos {
		all = append(all, sync.OnceValues(func() (thumbnail, error) {
			frame, err := p.Load()
			if err != nil {
				return thumbnail{}, err
			}
			// The smooth scaler is slow on a phone's photo, so the quick one goes most of the way.
			url, err := embedded(shrunk(shrunk(frame, 2*side, draw.ApproxBiLinear), side, draw.BiLinear))
			return thumbnail{url, frame.Rect.Size()}, err
		}))
	}
	return all
}

func shrunk(picture image.Image, side int, scaler draw.Scaler) image.Image {
	size := picture.Bounds().Size()
	long := max(size.X, size.Y)
	if long <= side {
		return picture
	}
	small := image.NewRGBA(image.Rect(0, 0, max(size.X*side/long, 1), max(size.Y*side/long, 1)))
	scaler.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	return small
}

func embedded(picture image.Image) (template.URL, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 70})
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())), err
}
