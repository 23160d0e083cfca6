package web

import (
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"seelatch/device/internal/store"
	"seelatch/device/internal/thumb"
	"seelatch/internal/webguard"
	"seelatch/internal/wire"
)

// remembered is how many of the latest photos a new one is compared with.
const remembered = 64

// recentPhotos tell near copies, which teach nothing and flatter every estimate.
type recentPhotos struct {
	sync.Mutex
	photos []*recentPhoto
}

type recentPhoto struct {
	wire.Photo
	look thumb.Thumbnail
}

// taken is the answer to a request to store a photo.
type taken struct {
	Photo *wire.Photo `json:"photo"` // nil for a near copy
}

func (s *Server) takePhoto(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Category string `json:"category"`
		Always   bool   `json:"always"`
	}
	if !webguard.Decode(w, r, &request) {
		return
	}
	folder, err := wire.Folder(request.Category)
	if err != nil {
		webguard.Refuse(w, http.StatusBadRequest, err)
		return
	}
	v := s.next(w, r)
	if v == nil {
		return
	}
	photo := new(recentPhoto)
	photo.look.Sample(v.picture)
	s.recent.Lock()
	defer s.recent.Unlock()
	if !request.Always && slices.ContainsFunc(s.recent.photos, func(other *recentPhoto) bool {
		return strings.EqualFold(other.Category, folder) && thumb.NearCopy(&other.look, &photo.look)
	}) {
		webguard.Answer(w, http.StatusOK, taken{})
		return
	}
	photo.Photo, err = s.photos.Add(folder, time.Now(), encode(v.picture, photoQuality))
	if err != nil {
		refuseStorage(w, err)
		return
	}
	s.recent.photos = append(s.recent.photos[max(0, len(s.recent.photos)+1-remembered):], photo)
	webguard.Answer(w, http.StatusCreated, taken{&photo.Photo})
}

func refuseStorage(w http.ResponseWriter, err error) {
	switch {
	case errors.Is(err, store.ErrFull):
		webguard.Refuse(w, http.StatusInsufficientStorage, err)
	case errors.Is(err, os.ErrNotExist):
		webguard.Refuse(w, http.StatusNotFound, errors.New("there is no such photo"))
	default:
		webguard.Refuse(w, http.StatusInternalServerError, err)
	}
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
	s.recent.Lock()
	defer s.recent.Unlock()
	s.recent.photos = slices.DeleteFunc(s.recent.photos, func(other *recentPhoto) bool { return other.Photo == photoOf(r) })
	w.WriteHeader(http.StatusNoContent)
}
