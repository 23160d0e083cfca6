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
	return l.bind(cfg)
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

// bind loads a config's pack, and checks the one against the other.
func (l Loader) bind(cfg *config.Config) (*Model, error) {
	loaded, err := l.Load(cfg.Pack, engine.Options{Threads: cfg.Threads, NoReuse: cfg.NoReuse})
	if err != nil || cfg.Pack == "" {
		return nil, cfg.PackFault(err)
	}
	return loaded, cfg.Bind(loaded.Info)
}
