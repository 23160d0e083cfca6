package packs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
	"seelatch/device/internal/task"
	"seelatch/internal/rollout"
	"seelatch/modelpack"
)

// Manager does the slow part of every change of pack or rules, one at a time, while the old ones keep running.
type Manager struct {
	loader Loader
	disk   store.Disk
	flags  config.Flags
	apply  func(Change)

	changing sync.Mutex
	running  atomic.Pointer[Change]
}

// NewManager starts from a config and its pack. It gives the outcome of each change to apply.
func NewManager(loader Loader, disk store.Disk, flags config.Flags, first Change, apply func(Change)) *Manager {
	m := &Manager{loader: loader, disk: disk, flags: flags, apply: apply}
	m.running.Store(&first)
	return m
}

// Change is a config and its pack, or why they are refused.
type Change struct {
	Config *config.Config
	Model  *Model
	Err    error
	// Renaming, if set, is to be made in the counts.
	Renaming *store.Renaming

	page pageLayout
}

// ReloadOnRequest reads the config and the pack again for each request, until ctx ends.
func (m *Manager) ReloadOnRequest(ctx context.Context, requests <-chan struct{}) error {
	for {
		_, asked := task.Receive(ctx, requests)
		if !asked {
			return nil
		}
		if err := m.reload(); err != nil {
			m.apply(Change{Err: err})
		}
	}
}

func (m *Manager) reload() error {
	m.changing.Lock()
	defer m.changing.Unlock()
	cfg, err := config.Load(m.flags)
	if err != nil {
		return err
	}
	if err := m.running.Load().Config.CanBecome(cfg); err != nil {
		return err
	}
	next, err := m.loader.Prepare(cfg)
	if err != nil {
		return err
	}
	if next.Model.Missing && !m.running.Load().Model.Missing {
		return errors.New("the pack is gone")
	}
	m.run(next)
	return nil
}

func (m *Manager) run(next Change) {
	m.running.Store(&next)
	m.apply(next)
}

// Install runs a pack that was pushed, and keeps the one before it.
func (m *Manager) Install(_ context.Context, data []byte) error {
	return m.change(func(state *store.Packs) error { return m.add(state, data) })
}

// TakeRollout installs a signed pack, unless it has been taken before.
func (m *Manager) TakeRollout(_ context.Context, signed rollout.Rollout) error {
	return m.change(func(state *store.Packs) error {
		switch {
		case signed.Sequence == state.Sequence:
			return errUnchanged
		case signed.Sequence < state.Sequence:
			return rollout.StaleError{Last: state.Sequence}
		}
		state.Sequence = signed.Sequence
		return m.add(state, signed.Pack)
	})
}

// RollBack swaps the running pack with the one before it.
func (m *Manager) RollBack(context.Context) error {
	return m.change(func(state *store.Packs) error {
		if !hasPrevious(*state) {
			return errors.New("there is no earlier pack to go back to")
		}
		state.Current, state.Previous = state.Previous, state.Current
		return nil
	})
}

func (m *Manager) add(state *store.Packs, data []byte) error {
	if _, err := modelpack.Read(bytes.NewReader(data)); err != nil {
		return err
	}
	digest, err := store.AddPack(m.disk, m.running.Load().Config.RemoteDir, data)
	if digest != state.Current {
		state.Current, state.Previous = digest, state.Current
	}
	return err
}

var errUnchanged = errors.New("there is nothing to change")

// change edits the stored state, but only if the pack that it then names loads from the disk and suits the rules.
func (m *Manager) change(edit func(*store.Packs) error) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	now := m.running.Load()
	cfg := now.Config
	defer store.TidyPacks(m.disk, cfg.RemoteDir)
	state, err := m.loader.pushedPacks(cfg)
	if err == nil {
		err = edit(&state)
	}
	if errors.Is(err, errUnchanged) {
		return nil
	} else if err != nil {
		return err
	}
	var loaded *Model
	if state.Current == "" {
		loaded, err = m.loader.loadConfigured(cfg)
	} else {
		loaded, err = m.loader.loadPushed(cfg, state.Current)
	}
	if err != nil {
		return err
	}
	next, err := now.with(loaded, now.page)
	if err != nil {
		return err
	}
	if err := store.SavePacks(m.disk, cfg.RemoteDir, state); err != nil {
		return fmt.Errorf("cannot store the change of pack: %w", err)
	}
	m.run(next)
	return nil
}
