package review

import (
	"embed"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io/fs"
	"net/http"
	"slices"
	"strconv"

	"seelatch/internal/webguard"
)

//go:embed page
var page embed.FS

// Handler serves the page to anyone, and the photos to those who bear the token.
func (d *Desk) Handler(token string) http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("GET /api/photos", d.list)
	api.HandleFunc("GET /api/photos/{index}", d.withPhoto(sendPhoto))
	api.HandleFunc("PUT /api/photos/{index}", d.withPhoto(d.save))
	api.HandleFunc("POST /api/done", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNoContent)
		_ = http.NewResponseController(w).Flush() // before the server goes
		d.finish()
	})
	files, _ := fs.Sub(page, "page") // the folder is embedded
	routes := http.NewServeMux()
	routes.Handle("/api/", webguard.Token(token, api))
	routes.Handle("/", http.FileServerFS(files))
	return webguard.Site(nil, routes)
}

func (d *Desk) list(w http.ResponseWriter, _ *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	webguard.Answer(w, http.StatusOK, d.items)
}

func (d *Desk) withPhoto(serve func(http.ResponseWriter, *http.Request, *item, *image.YCbCr)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		index, err := strconv.Atoi(r.PathValue("index"))
		if err != nil || index < 0 || index >= len(d.items) {
			webguard.Refuse(w, http.StatusNotFound, errors.New("there is no such photo"))
		} else if picture, err := d.items[index].photo.Load(); err != nil {
			webguard.Refuse(w, http.StatusInternalServerError, err)
		} else {
			serve(w, r, d.items[index], picture)
		}
	}
}

// sendPhoto sends what training saw, so that the browser has no format to know and no rotation to apply.
func sendPhoto(w http.ResponseWriter, _ *http.Request, _ *item, picture *image.YCbCr) {
	w.Header().Set("Content-Type", "image/jpeg")
	_ = jpeg.Encode(w, picture, &jpeg.Options{Quality: 85}) // it fails only if the client has gone
}

func (d *Desk) save(w http.ResponseWriter, r *http.Request, it *item, picture *image.YCbCr) {
	var boxes []box
	if !webguard.Decode(w, r, &boxes) {
		return
	}
	if err := it.check(boxes, picture.Rect.Size()); err != nil {
		webguard.Refuse(w, http.StatusBadRequest, err)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := saveVOC(it.photo.Name, picture.Rect.Size(), boxes, it.Saved); err != nil {
		webguard.Refuse(w, http.StatusConflict, err)
		return
	}
	it.Boxes, it.Saved = boxes, true
	w.WriteHeader(http.StatusNoContent)
}

func (it *item) check(boxes []box, size image.Point) error {
	if len(boxes) == 0 {
		return errors.New("draw a box first; if the photo shows nothing, move it to the background folder")
	}
	for _, b := range boxes {
		if !slices.Contains(it.Categories, b.Category) || min(b.rect().Dx(), b.rect().Dy()) < 2 || !b.rect().In(image.Rectangle{Max: size}) {
			return fmt.Errorf("the box %v of %q is empty, outside the photo, or not of its categories", b.Box, b.Category)
		}
	}
	return nil
}
