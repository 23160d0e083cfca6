package web

import (
	"errors"
	"net/http"

	"seelatch/device/internal/store"
	"seelatch/internal/webguard"
	"seelatch/internal/wire"
)

func (s *Server) layouts(w http.ResponseWriter, _ *http.Request) {
	webguard.Answer(w, http.StatusOK, s.device.Layouts())
}

func (s *Server) setLayout(w http.ResponseWriter, r *http.Request) {
	var edited wire.PageLayout
	if !webguard.Decode(w, r, &edited) {
		return
	}
	switch err := s.device.SetLayout(edited); {
	case errors.Is(err, store.ErrStale):
		webguard.Refuse(w, http.StatusConflict, err)
	case err != nil:
		webguard.Refuse(w, http.StatusUnprocessableEntity, err)
	default:
		s.layouts(w, r)
	}
}
