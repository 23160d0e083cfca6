package device

import (
	"context"
	"image"
	"io"
	"log/slog"
	"os"
	"time"

	"seelatch/capture"
	"seelatch/device/internal/config"
	"seelatch/device/internal/pin"
	"seelatch/device/internal/store"
	"seelatch/engine"
	"seelatch/modelpack"
)

// host is everything outside the daemon, gathered so that a test can stand in for any part.
type host struct {
	stdout, stderr io.Writer
	signals        <-chan os.Signal
	board          pin.Board
	disk           store.Disk
	open           func(context.Context, string, capture.Options) (capture.Source, error)
	cameras        func(context.Context) []capture.Camera
	load           func(path string, opt engine.Options) (*model, error)
	// replayStart is the time of a replay's first frame.
	replayStart time.Time
}

// process is a command as it runs.
type process struct {
	host
	guard
	// ctx ends on a signal to stop, with the cause errStopped, or when any goroutine fails.
	ctx     context.Context
	reloads chan struct{}
	log     *slog.Logger
	version string
}

// model is a pack, ready to detect with.
type model struct {
	info   modelpack.Info
	detect func(*image.YCbCr) engine.Result

	pack    io.WriterTo
	id      string
	pushed  bool
	missing bool
}

// noModel stands in until the first pack is pushed.
func noModel() *model {
	return &model{missing: true, detect: func(*image.YCbCr) engine.Result { return engine.Result{} }}
}

func loadModel(path string, opt engine.Options) (*model, error) {
	pack, err := modelpack.Load(path)
	if err != nil {
		return nil, err
	}
	return &model{info: pack.Info(), detect: engine.New(pack, opt).Detect, pack: pack, id: fileDigest(path)}, nil
}

// bind loads a config's pack, and checks the one against the other.
func (h host) bind(cfg *config.Config) (*model, error) {
	loaded, err := h.load(cfg.Pack, engine.Options{Threads: cfg.Threads, NoReuse: cfg.NoReuse})
	if err != nil || cfg.Pack == "" {
		return nil, cfg.PackFault(err)
	}
	return loaded, cfg.Bind(loaded.info)
}
