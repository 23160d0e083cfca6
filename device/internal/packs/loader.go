package packs

import (
	"errors"
	"fmt"
	"log/slog"
	"os"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
	"seelatch/engine"
	"seelatch/internal/wire"
)

// Loader finds and loads the pack for a config.
type Loader struct {
	Load func(path string, opt engine.Options) (*Model, error)
	Log  *slog.Logger
}

// Prepare loads the pack that should run and the page's layout, and binds the config to them.
func (l Loader) Prepare(cfg *config.Config) (Change, error) {
	loaded, err := l.Choose(cfg)
	if err != nil {
		return Change{}, err
	}
	ready, err := AddLayout(cfg, loaded)
	for _, warning := range ready.Warnings() {
		l.Log.Warn(warning)
	}
	return ready, err
}

// Choose loads the pack that should run, and checks the config against it.
func (l Loader) Choose(cfg *config.Config) (*Model, error) {
	state, err := l.pushedPacks(cfg)
	if err != nil {
		return nil, err
	}
	if state.Current != "" {
		loaded, err := l.loadPushed(cfg, state.Current)
		if err == nil {
			err = cfg.Bind(loaded.Info)
			if err != nil {
				err = fmt.Errorf("%w\nthat is the pushed pack %s, which runs in place of the config's: push one that suits the config, or delete packs.json in %s",
					err, wire.Short(loaded.ID), cfg.RemoteDir)
			}
			return loaded, err
		}
		l.Log.Warn("passing over the pushed pack", "error", err)
	}
	if _, err := os.Stat(cfg.Pack); errors.Is(err, os.ErrNotExist) && cfg.WaitsForPack() {
		return noModel(), nil
	}
	loaded, err := l.loadConfigured(cfg)
	if err != nil {
		return nil, err
	}
	return loaded, cfg.Bind(loaded.Info)
}

// pushedPacks says which pushed pack applies to a config.
func (l Loader) pushedPacks(cfg *config.Config) (store.Packs, error) {
	if cfg.RemoteDir == "" {
		return store.Packs{}, nil
	}
	state, err := store.LoadPacks(cfg.RemoteDir)
	if errors.Is(err, store.ErrDamaged) {
		l.Log.Warn("forgetting the pushed packs", "error", err)
		err = nil
	}
	return state.Given(FileDigest(cfg.Pack)), err
}

func (l Loader) loadPushed(cfg *config.Config, digest string) (*Model, error) {
	loaded, err := l.Load(store.PackPath(cfg.RemoteDir, digest), engine.Options{Threads: cfg.Threads, NoReuse: cfg.NoReuse})
	if err == nil {
		loaded.Pushed = true
	}
	return loaded, err
}

func (l Loader) loadConfigured(cfg *config.Config) (*Model, error) {
	loaded, err := l.Load(cfg.Pack, engine.Options{Threads: cfg.Threads, NoReuse: cfg.NoReuse})
	if err != nil || cfg.Pack == "" {
		return nil, cfg.PackFault(err)
	}
	return loaded, nil
}
