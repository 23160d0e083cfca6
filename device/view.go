package device

import (
	"context"
	"os"
	"strings"
	"sync"

	"seelatch/capture"
	"seelatch/device/internal/config"
	"seelatch/device/internal/pipeline"
	"seelatch/device/internal/store"
)

// camerasFor returns devices that open a camera module with the view of this set-up. A pack only works with the view
// that it was taught on, so only a set-up with no pack and no photo takes the full view unasked. With remember set,
// that choice is stored for the time when it has them.
func (p *process) camerasFor(cfg *config.Config, remember bool) pipeline.Devices {
	_, err := os.Stat(cfg.Pack)
	isNew := os.IsNotExist(err) && cfg.WaitsForPack() && store.Untaught(cfg.RemoteDir)
	fullView := sync.OnceValue(func() bool { return p.chooseFullView(cfg, isNew, remember) })
	devices := p.cameras
	devices.Open = func(ctx context.Context, name string, opt capture.Options) (capture.Source, error) {
		if module, _, _ := strings.Cut(name, ":"); module == "rpicam" {
			opt.FullView = fullView()
		}
		return p.cameras.Open(ctx, name, opt)
	}
	return devices
}

func (p *process) chooseFullView(cfg *config.Config, isNew, remember bool) bool {
	if cfg.Camera.View != "" || cfg.Camera.Options.Controls["mode"] != "" {
		return cfg.Camera.View == "full"
	}
	var (
		full bool
		err  error
	)
	if cfg.RemoteDir != "" {
		full, err = store.LoadFullView(cfg.RemoteDir)
	}
	if isNew && !full {
		err = nil
		if remember {
			err = store.SaveFullView(p.disk, cfg.RemoteDir)
		}
		full = err == nil
	}
	if err != nil {
		p.log.Warn(`the camera module's view is not stored: set view = "full" or "narrow" under [camera]`, "error", err)
	} else if !full {
		p.log.Info(`the camera module may show only the middle of its view: if the pack was taught on the whole, set view = "full" under [camera]`)
	}
	return full
}
