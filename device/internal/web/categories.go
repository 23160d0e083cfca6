package web

import (
	"errors"
	"net/http"
	"slices"

	"seelatch/device/internal/store"
	"seelatch/internal/webguard"
	"seelatch/internal/wire"
)

func (s *Server) renameCategory(w http.ResponseWriter, r *http.Request) {
	name, ok := decodeCategory(w, r)
	if !ok {
		return
	}
	category := r.PathValue("category")
	folder, err := s.photos.NewName(category, name)
	if err != nil {
		refuseStorage(w, err)
		return
	}
	s.changeCategory(w, r, folder, func() error { return s.photos.Rename(category, folder) })
}

func (s *Server) removeCategory(w http.ResponseWriter, r *http.Request) {
	s.changeCategory(w, r, "", func() error { return s.photos.Remove(r.PathValue("category")) })
}

// changeCategory asks the daemon first, since the config or a rule may forbid the change.
func (s *Server) changeCategory(w http.ResponseWriter, r *http.Request, folder string, changePhotos func() error) {
	renaming := store.Renaming{From: r.PathValue("category"), To: folder}
	if folder == wire.Background {
		renaming.To = ""
	}
	status, ok := s.ask(w, r)
	if !ok {
		return
	}
	photos, _, err := s.photos.List()
	if err != nil {
		refuseStorage(w, err)
		return
	}
	if !slices.ContainsFunc(photos, func(p wire.Photo) bool { return wire.SameName(p.Category, renaming.From) }) &&
		!slices.ContainsFunc(status.Counts, func(c wire.Count) bool { return wire.SameName(c.Category, renaming.From) }) {
		webguard.Refuse(w, http.StatusNotFound, errors.New("there is no such category"))
		return
	}
	if err := s.device.RenameCategory(renaming); err != nil {
		webguard.Refuse(w, http.StatusUnprocessableEntity, err)
		return
	}
	if err := changePhotos(); err != nil {
		refuseStorage(w, err)
		return
	}
	s.follow(func(photo wire.Photo) wire.Photo {
		switch {
		case !wire.SameName(photo.Category, renaming.From):
			return photo
		case folder == "":
			return wire.Photo{}
		}
		return wire.Photo{Category: folder, Name: photo.Name}
	})
	s.shelf(w, r)
}
