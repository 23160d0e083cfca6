package web

import (
	"errors"
	"net/http"
	"os"

	"seelatch/device/internal/learning"
	"seelatch/device/internal/store"
	"seelatch/internal/webguard"
	"seelatch/internal/wire"
)

func refuseStorage(w http.ResponseWriter, err error) {
	switch {
	case errors.Is(err, store.ErrFull):
		webguard.Refuse(w, http.StatusInsufficientStorage, err)
	case errors.Is(err, store.ErrName):
		webguard.Refuse(w, http.StatusBadRequest, err)
	case errors.Is(err, store.ErrForgotten):
		webguard.Refuse(w, http.StatusNotFound, err)
	case errors.Is(err, os.ErrNotExist):
		webguard.Refuse(w, http.StatusNotFound, errors.New("there is no such photo"))
	default:
		webguard.Refuse(w, http.StatusInternalServerError, err)
	}
}

// notWhileLearning guards a handler that takes photos away from where the worker reads them.
func (s *Server) notWhileLearning(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.learner.Busy() {
			webguard.Refuse(w, http.StatusConflict, learning.ErrBusy)
			return
		}
		next(w, r)
	}
}

// decodeCategory reads {"category":"…"}, or refuses the request.
func decodeCategory(w http.ResponseWriter, r *http.Request) (folder string, ok bool) {
	var request struct {
		Category string `json:"category"`
	}
	if !webguard.Decode(w, r, &request) {
		return "", false
	}
	folder, err := wire.Folder(request.Category)
	if err != nil {
		webguard.Refuse(w, http.StatusBadRequest, err)
	}
	return folder, err == nil
}

func (s *Server) shelf(w http.ResponseWriter, _ *http.Request) {
	if _, shelf, err := s.photos.List(); err != nil {
		refuseStorage(w, err)
	} else {
		webguard.Answer(w, http.StatusOK, shelf)
	}
}

func (s *Server) listPhotos(w http.ResponseWriter, _ *http.Request) {
	if photos, _, err := s.photos.List(); err != nil {
		refuseStorage(w, err)
	} else {
		webguard.Answer(w, http.StatusOK, photos)
	}
}

func photoOf(r *http.Request) wire.Photo {
	return wire.Photo{Category: r.PathValue("category"), Name: r.PathValue("name")}
}

func (s *Server) photo(w http.ResponseWriter, r *http.Request) {
	if data, err := s.photos.Read(photoOf(r)); err != nil {
		refuseStorage(w, err)
	} else {
		sendJPEG(w, data)
	}
}

func (s *Server) deletePhoto(w http.ResponseWriter, r *http.Request) {
	if err := s.photos.Delete(photoOf(r)); err != nil {
		refuseStorage(w, err)
		return
	}
	s.follow(replacing(photoOf(r), wire.Photo{}))
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) movePhoto(w http.ResponseWriter, r *http.Request) {
	folder, ok := decodeCategory(w, r)
	if !ok {
		return
	}
	moved, err := s.photos.Move(photoOf(r), folder)
	s.follow(replacing(photoOf(r), moved))
	if err != nil {
		refuseStorage(w, err)
		return
	}
	webguard.Answer(w, http.StatusOK, taken{Photo: &moved})
}

func replacing(old, next wire.Photo) func(wire.Photo) wire.Photo {
	return func(photo wire.Photo) wire.Photo {
		if photo == old {
			return next
		}
		return photo
	}
}
