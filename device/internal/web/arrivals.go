package web

import (
	"fmt"
	"image"
	"net/http"
	"slices"

	"seelatch/device/internal/store"
	"seelatch/engine"
	"seelatch/internal/webguard"
	"seelatch/internal/wire"
)

// Remember keeps an arrival for review. It takes as long as encoding and storing the picture does.
func (s *Server) Remember(object wire.Object, picture *image.YCbCr) {
	s.remember(store.Arrival{Time: object.Time, Detection: object.Detection}, picture)
}

// RememberFailure does the same for a failed check, which may have no picture.
func (s *Server) RememberFailure(check wire.Check, picture *image.YCbCr, found []engine.Detection) {
	s.remember(store.Arrival{Time: check.Time, Check: check.Check, Counts: check.Counts, Reason: check.Reason, Detections: wire.Detections(found)}, picture)
}

func (s *Server) remember(arrival store.Arrival, picture *image.YCbCr) {
	jpeg := []byte{}
	if picture != nil {
		arrival.Width, arrival.Height, jpeg = picture.Rect.Dx(), picture.Rect.Dy(), slices.Clone(encode(picture, photoQuality))
	}
	s.remembering.Lock()
	defer s.remembering.Unlock()
	s.unstored.Warn(s.arrivals.Add(arrival, jpeg))
}

func (s *Server) warnIfUnstored(err error) {
	if err != nil {
		s.log.Warn("cannot store the list of arrivals", "error", err)
	}
}

func (s *Server) listArrivals(w http.ResponseWriter, _ *http.Request) {
	webguard.Answer(w, http.StatusOK, s.arrivals.List())
}

func (s *Server) arrivalJPEG(w http.ResponseWriter, r *http.Request) {
	_, jpeg, err := s.arrivals.Read(r.PathValue("id"))
	if err != nil {
		refuseStorage(w, err)
		return
	}
	sendJPEG(w, jpeg)
}

func (s *Server) fileArrival(w http.ResponseWriter, r *http.Request) {
	s.filing.Lock()
	defer s.filing.Unlock()
	arrival, jpeg, err := s.arrivals.Read(r.PathValue("id"))
	if err != nil {
		refuseStorage(w, err)
		return
	}
	folder, ok := decodeCategory(w, r)
	if !ok {
		return
	}
	if arrival.Filed != "" {
		webguard.Refuse(w, http.StatusConflict, fmt.Errorf("that frame is filed under %s already", arrival.Filed))
		return
	}
	photo, err := s.photos.Add(folder, arrival.Time, jpeg)
	if err != nil {
		refuseStorage(w, err)
		return
	}
	s.warnIfUnstored(s.arrivals.SetFiled(arrival.ID, photo))
	webguard.Answer(w, http.StatusCreated, taken{Photo: &photo})
}

// follow keeps what refers to photos up to date. next returns where a photo is now, or the zero Photo if it is gone.
func (s *Server) follow(next func(wire.Photo) wire.Photo) {
	for _, arrival := range s.arrivals.List() {
		if photo := (wire.Photo{Category: arrival.Filed, Name: arrival.Photo}); arrival.Filed != "" && next(photo) != photo {
			s.warnIfUnstored(s.arrivals.SetFiled(arrival.ID, next(photo)))
		}
	}
	s.recent.Lock()
	defer s.recent.Unlock()
	for _, photo := range s.recent.photos {
		photo.Photo = next(photo.Photo)
	}
}
