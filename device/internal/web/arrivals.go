package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"net/http"
	"slices"
	"sync"
	"time"

	"seelatch/internal/webguard"
	"seelatch/internal/wire"
)

const maxArrivals, maxArrivalBytes = 48, 4 << 20

// arrivals are the latest enter events with their clean frames. They are in memory only, to spare the card.
type arrivals struct {
	remembering sync.Mutex
	latest      []*arrival // newest first
	filing      sync.Mutex
}

type arrival struct {
	ID   string    `json:"id"` // random, so that a page left open over a restart files no other frame
	Time time.Time `json:"time"`
	wire.Detection
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Filed  string `json:"filed,omitempty"`
	jpeg   []byte
}

// Remember keeps an arrival for review. It takes as long as encoding the picture does.
func (a *arrivals) Remember(object wire.Object, picture *image.YCbCr) {
	newest := &arrival{
		ID: rand.Text()[:12], Time: object.Time, Detection: object.Detection,
		Width: picture.Rect.Dx(), Height: picture.Rect.Dy(), jpeg: slices.Clone(encode(picture, photoQuality)),
	}
	a.remembering.Lock()
	defer a.remembering.Unlock()
	kept, size := []*arrival{newest}, len(newest.jpeg)
	for _, older := range a.latest {
		size += len(older.jpeg)
		if len(kept) < maxArrivals && size <= maxArrivalBytes {
			kept = append(kept, older)
		}
	}
	a.latest = kept
}

func (a *arrivals) listArrivals(w http.ResponseWriter, _ *http.Request) {
	list := []arrival{}
	a.remembering.Lock()
	for _, each := range a.latest {
		list = append(list, *each)
	}
	a.remembering.Unlock()
	webguard.Answer(w, http.StatusOK, list)
}

// find refuses the request and returns nil if its arrival has been forgotten.
func (a *arrivals) find(w http.ResponseWriter, r *http.Request) *arrival {
	a.remembering.Lock()
	latest := a.latest
	a.remembering.Unlock()
	if i := slices.IndexFunc(latest, func(each *arrival) bool { return each.ID == r.PathValue("id") }); i >= 0 {
		return latest[i]
	}
	webguard.Refuse(w, http.StatusNotFound, errors.New("that arrival is no longer among the latest"))
	return nil
}

func (a *arrivals) arrivalJPEG(w http.ResponseWriter, r *http.Request) {
	found := a.find(w, r)
	if found != nil {
		sendJPEG(w, found.jpeg)
	}
}

func (s *Server) fileArrival(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Category string `json:"category"`
	}
	found := s.find(w, r)
	if found == nil || !webguard.Decode(w, r, &request) {
		return
	}
	folder, err := wire.Folder(request.Category)
	if err != nil {
		webguard.Refuse(w, http.StatusBadRequest, err)
		return
	}
	s.filing.Lock()
	defer s.filing.Unlock()
	if found.Filed != "" {
		webguard.Refuse(w, http.StatusConflict, fmt.Errorf("that frame is filed under %s already", found.Filed))
		return
	}
	photo, err := s.photos.Add(folder, found.Time, found.jpeg)
	if err != nil {
		refuseStorage(w, err)
		return
	}
	s.remembering.Lock()
	found.Filed = photo.Category
	s.remembering.Unlock()
	webguard.Answer(w, http.StatusCreated, taken{&photo})
}
