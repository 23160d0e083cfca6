// Package web serves the daemon's page, its JSON API, its health and its metrics.
package web

import (
	"context"
	"embed"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"seelatch/device/internal/store"
	"seelatch/internal/webguard"
	"seelatch/internal/wire"
)

// Limits.
const (
	maxConnections = 128
	maxViewers     = 8 // of the picture, and of the events
	requestTime    = 30 * time.Second
	uploadTime     = 5 * time.Minute
	frameTime      = 5 * time.Second
)

//go:embed page
var page embed.FS

// Settings say where to serve.
type Settings struct {
	Listen        string
	Hosts         []string // the names that the device goes by, in lower case
	MaxPhotoBytes int64
}

// Device is the daemon. Its methods may be called from any goroutine.
type Device interface {
	Status(context.Context) (wire.Status, error)
	Enable(context.Context, bool) error
	// EnabledStored says why the last Enable has not reached the disk, if it has not.
	EnabledStored(context.Context) error
	RunCheck(ctx context.Context, name string) (wire.Check, error)
	// Pack returns the running pack, or nil.
	Pack() io.WriterTo
	Install(ctx context.Context, pack []byte) error
	RollBack(context.Context) error
}

// Server does nothing between requests but remember arrivals. Show and Publish never wait.
type Server struct {
	frameFeed
	eventStream
	arrivals
	device  Device
	photos  *store.Photos
	recent  recentPhotos
	uploads semaphore
	http    http.Server
}

// New makes a server that asks for a token, unless that is empty.
func New(settings Settings, token string, device Device, photos *store.Photos, log *slog.Logger) *Server {
	s := &Server{device: device, photos: photos, uploads: make(semaphore, 1)}
	s.viewers = make(semaphore, maxViewers)
	private := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /healthz":                            s.health,
		"GET /metrics":                            s.metrics,
		"GET /api/v1/status":                      s.status,
		"PUT /api/v1/enabled":                     s.enable,
		"POST /api/v1/checks/{name}":              s.runCheck,
		"GET /api/v1/events":                      s.stream,
		"GET /api/v1/frame":                       s.frame,
		"GET /api/v1/frame.jpg":                   s.frameJPEG,
		"GET /api/v1/shelf":                       s.shelf,
		"GET /api/v1/photos":                      s.listPhotos,
		"POST /api/v1/photos":                     s.takePhoto,
		"GET /api/v1/photos/{category}/{name}":    s.photo,
		"DELETE /api/v1/photos/{category}/{name}": s.deletePhoto,
		"GET /api/v1/arrivals":                    s.listArrivals,
		"GET /api/v1/arrivals/{id}/frame.jpg":     s.arrivalJPEG,
		"POST /api/v1/arrivals/{id}/file":         s.fileArrival,
		"GET /api/v1/pack":                        s.pack,
		"PUT /api/v1/pack":                        s.install,
		"POST /api/v1/pack/rollback":              s.rollBack,
	} {
		private.Handle(pattern, handler)
	}
	// The page's own files hold nothing private, and it is they that ask for the token.
	files, _ := fs.Sub(page, "page") // the folder is embedded
	routes := http.NewServeMux()
	routes.Handle("/", webguard.Token(token, private))
	routes.Handle("GET /{$}", http.FileServerFS(files))
	routes.Handle("GET /page/{file}", http.FileServerFS(page))
	s.http = http.Server{
		Handler: webguard.Site(settings.Hosts, routes), ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: requestTime, WriteTimeout: requestTime, IdleTimeout: requestTime,
	}
	return s
}

// Serve answers until Close.
func (s *Server) Serve(listener net.Listener) error {
	if err := s.http.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Close drops every connection.
func (s *Server) Close() error { return s.http.Close() }

// semaphore limits how many requests do something at once.
type semaphore chan struct{}

// acquire refuses the request if the limit is met.
func (s semaphore) acquire(w http.ResponseWriter, why string) bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		webguard.Refuse(w, http.StatusTooManyRequests, errors.New(why))
		return false
	}
}

func (s semaphore) release() { <-s }
