package packs

import (
	"errors"
	"io"
	"os"

	"seelatch/device/internal/store"
	"seelatch/internal/wire"
	"seelatch/modelpack"
)

// Running returns the pack that runs and its ID, or nil and "".
func (m *Manager) Running() (io.WriterTo, string) {
	loaded := m.running.Load().Model
	return loaded.Pack, loaded.ID
}

// Info describes the pack that runs.
func (m *Manager) Info() modelpack.Info { return m.running.Load().Model.Info }

// InstallLearned runs a pack that was compared with another one, unless that has been replaced since.
func (m *Manager) InstallLearned(data []byte, note store.PackNote, comparedWith string) error {
	return m.change(func(state *store.Packs) error {
		now := m.running.Load()
		if now.Model.ID != comparedWith {
			return errors.New("the device has taken another pack meanwhile: learn again")
		}
		if err := m.add(state, data); err != nil {
			return err
		}
		return store.SavePackNote(m.disk, now.Config.RemoteDir, state.Current, note)
	})
}

// SetVerdicts notes those of the running pack, which was taught elsewhere and pushed.
func (m *Manager) SetVerdicts(id string, verdicts []wire.Verdict) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	now := m.running.Load()
	if !now.Model.Pushed || now.Model.ID != id {
		return errors.New("that is not a pushed pack that runs")
	}
	return store.SavePackNote(m.disk, now.Config.RemoteDir, id, store.PackNote{Verdicts: verdicts})
}

// History describes the pack that runs and the one before it.
func (m *Manager) History() (history wire.PackHistory, err error) {
	m.changing.Lock()
	defer m.changing.Unlock()
	now := m.running.Load()
	describe := func(pack wire.Pack) *wire.StoredPack {
		described := &wire.StoredPack{Pack: pack, Verdicts: store.LoadPackNote(now.Config.RemoteDir, pack.ID).Verdicts}
		if info, err := os.Stat(m.pathOf(pack.ID, pack.Pushed)); err == nil {
			described.Time = info.ModTime()
		}
		return described
	}
	if !now.Model.Missing {
		history.Current = describe(wire.Pack{ID: now.Model.ID, Categories: now.Model.Info.Categories, Pushed: now.Model.Pushed})
	}
	state, err := m.loader.pushedPacks(now.Config)
	if err != nil || !hasPrevious(state) {
		return history, err
	}
	previous := wire.Pack{ID: state.Previous, Pushed: state.Previous != ""}
	if !previous.Pushed {
		previous.ID = state.Over
	}
	// One that no longer loads cannot be gone back to.
	if pack, err := modelpack.Load(m.pathOf(previous.ID, previous.Pushed)); err == nil {
		previous.Categories = pack.Info().Categories
		history.Previous = describe(previous)
	}
	return history, nil
}

func hasPrevious(state store.Packs) bool {
	return state.Previous != "" || state.Current != "" && state.Over != ""
}

func (m *Manager) pathOf(id string, pushed bool) string {
	cfg := m.running.Load().Config
	if pushed {
		return store.PackPath(cfg.RemoteDir, id)
	}
	return cfg.Pack
}
