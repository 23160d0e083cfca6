package device

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
	"seelatch/engine"
	"seelatch/internal/rollout"
	"seelatch/internal/wire"
	"seelatch/modelpack"
)

// packs does the slow part of every change of pack or rules, one at a time, while the old ones keep running.
type packs struct {
	*process
	flags config.Flags
	// hand gives the outcome to the loop.
	hand func(reloaded)

	changing sync.Mutex
	config   *config.Config
	model    atomic.Pointer[model]
}

// reloaded is a config and its pack, or why they are refused.
type reloaded struct {
	config *config.Config
	model  *model
	err    error
}

// pushedPacks says which pushed pack applies to a config.
func (p *process) pushedPacks(cfg *config.Config) (store.Packs, error) {
	if cfg.RemoteDir == "" {
		return store.Packs{}, nil
	}
	state, err := store.LoadPacks(cfg.RemoteDir)
	if errors.Is(err, store.ErrDamaged) {
		p.log.Warn("forgetting the pushed packs", "error", err)
		err = nil
	}
	return state.Given(fileDigest(cfg.Pack)), err
}

// choosePack loads the pack that should run, and checks the config against it.
func (p *process) choosePack(cfg *config.Config) (*model, error) {
	state, err := p.pushedPacks(cfg)
	if err != nil {
		return nil, err
	}
	if state.Current != "" {
		loaded, err := p.loadPushed(cfg, state.Current)
		if err == nil {
			if err = cfg.Bind(loaded.info); err != nil {
				err = fmt.Errorf("%w\nthat is the pushed pack %s, which runs in place of the config's: push one that suits the config, or delete packs.json in %s",
					err, wire.Short(loaded.id), cfg.RemoteDir)
			}
			return loaded, err
		}
		p.log.Warn("passing over the pushed pack", "error", err)
	}
	if _, err := os.Stat(cfg.Pack); errors.Is(err, os.ErrNotExist) && cfg.WaitsForPack() {
		return noModel(), nil
	}
	return p.bind(cfg)
}

func (h host) loadPushed(cfg *config.Config, digest string) (*model, error) {
	loaded, err := h.load(store.PackPath(cfg.RemoteDir, digest), engine.Options{Threads: cfg.Threads, NoReuse: cfg.NoReuse})
	if err == nil {
		loaded.pushed = true
	}
	return loaded, err
}

func (k *packs) reloadOnRequest(ctx context.Context) error {
	for {
		if _, asked := receive(ctx, k.reloads); !asked {
			return nil
		}
		if err := k.reload(); err != nil {
			k.hand(reloaded{err: err})
		}
	}
}

func (k *packs) reload() error {
	k.changing.Lock()
	defer k.changing.Unlock()
	cfg, err := config.Load(k.flags)
	if err != nil {
		return err
	}
	if err := k.config.CanBecome(cfg); err != nil {
		return err
	}
	loaded, err := k.choosePack(cfg)
	if err != nil {
		return err
	}
	if loaded.missing && !k.model.Load().missing {
		return errors.New("the pack is gone")
	}
	k.run(cfg, loaded)
	return nil
}

func (k *packs) run(cfg *config.Config, loaded *model) {
	k.config = cfg
	k.model.Store(loaded)
	k.hand(reloaded{config: cfg, model: loaded})
}

// Pack returns the running pack, or nil.
func (k *packs) Pack() io.WriterTo { return k.model.Load().pack }

// Install runs a pack that was pushed, and keeps the one before it.
func (k *packs) Install(_ context.Context, data []byte) error {
	return k.change(func(state *store.Packs) error { return k.add(state, data) })
}

// TakeRollout installs a signed pack, unless it has been taken before.
func (k *packs) TakeRollout(_ context.Context, signed rollout.Rollout) error {
	return k.change(func(state *store.Packs) error {
		switch {
		case signed.Sequence == state.Sequence:
			return errUnchanged
		case signed.Sequence < state.Sequence:
			return errors.New("it is older than the last rollout that was taken: check the desktop's clock, and push again")
		}
		state.Sequence = signed.Sequence
		return k.add(state, signed.Pack)
	})
}

// RollBack swaps the running pack with the one before it.
func (k *packs) RollBack(context.Context) error {
	return k.change(func(state *store.Packs) error {
		if state.Previous == "" && (state.Current == "" || state.Over == "") {
			return errors.New("there is no earlier pack to go back to")
		}
		state.Current, state.Previous = state.Previous, state.Current
		return nil
	})
}

func (k *packs) add(state *store.Packs, data []byte) error {
	if _, err := modelpack.Read(bytes.NewReader(data)); err != nil {
		return err
	}
	digest, err := store.AddPack(k.disk, k.config.RemoteDir, data)
	if digest != state.Current {
		state.Current, state.Previous = digest, state.Current
	}
	return err
}

var errUnchanged = errors.New("there is nothing to change")

// change edits the stored state, but only if the pack that it then names loads from the disk and suits the rules.
func (k *packs) change(edit func(*store.Packs) error) error {
	k.changing.Lock()
	defer k.changing.Unlock()
	cfg, err := k.config.Unbound()
	if err != nil {
		return err
	}
	defer store.TidyPacks(k.disk, cfg.RemoteDir)
	state, err := k.pushedPacks(cfg)
	if err == nil {
		err = edit(&state)
	}
	if errors.Is(err, errUnchanged) {
		return nil
	} else if err != nil {
		return err
	}
	var loaded *model
	if state.Current == "" {
		loaded, err = k.bind(cfg)
	} else if loaded, err = k.loadPushed(cfg, state.Current); err == nil {
		err = cfg.Bind(loaded.info)
	}
	if err != nil {
		return err
	}
	if err := store.SavePacks(k.disk, cfg.RemoteDir, state); err != nil {
		return fmt.Errorf("cannot store the change of pack: %w", err)
	}
	k.run(cfg, loaded)
	return nil
}

// fileDigest returns "" for anything but a file that could be a pack. A pipe can be read only once.
func fileDigest(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > modelpack.MaxBytes {
		return ""
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return wire.Digest(data)
}
