package packs

import (
	"errors"
	"fmt"
	"slices"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
	"seelatch/internal/wire"
)

// Layouts returns the page's and the config's.
func (m *Manager) Layouts() wire.Layouts {
	now := m.running.Load()
	text, _ := config.LayoutTOML(now.page.stored.Layout) // it has been through this once
	layouts := wire.Layouts{Page: now.page.stored, Config: now.Config.FileLayout(), Suspended: []wire.Suspended{}, TOML: string(text)}
	for _, item := range now.page.suspended {
		layouts.Suspended = append(layouts.Suspended, item.Suspended)
	}
	return layouts
}

// Warnings name the page's items that do not run.
func (m *Manager) Warnings() []string { return m.running.Load().Warnings() }

// SetLayout stores and runs an edit of the page's layout, unless that has something new which could not run.
func (m *Manager) SetLayout(edited wire.PageLayout) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	now := m.running.Load()
	if edited.Revision != now.page.stored.Revision {
		return store.ErrStale
	}
	edited.Revision++
	next, err := now.with(now.Model, pageLayout{stored: edited})
	if err != nil {
		return err
	}
	if err := store.SaveLayout(m.disk, now.Config.RemoteDir, edited); err != nil {
		return fmt.Errorf("cannot store the rules: %w", err)
	}
	m.run(next)
	return nil
}

// AddLayout returns a bound config with the page's stored layout in it.
func AddLayout(cfg *config.Config, loaded *Model) (Change, error) {
	if cfg.RemoteDir == "" {
		return Change{Config: cfg, Model: loaded}, nil
	}
	stored, err := store.LoadLayout(cfg.RemoteDir)
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return Change{}, err
	}
	return combine(cfg, loaded, pageLayout{stored: stored, unread: err})
}

// pageLayout is what is stored, and what has become of it.
type pageLayout struct {
	stored    wire.PageLayout
	suspended []item
	unread    error
}

// Warnings name the page's items that do not run.
func (c *Change) Warnings() (warnings []string) {
	if c.page.unread != nil {
		warnings = append(warnings, "the page's rules do not run: "+c.page.unread.Error())
	}
	for _, item := range c.page.suspended {
		warnings = append(warnings, item.String()+" does not run: "+item.Reason)
	}
	return warnings
}

// with gives a running config another pack or layout, if nothing is suspended that was not before.
func (c *Change) with(loaded *Model, page pageLayout) (Change, error) {
	next, err := combine(c.Config, loaded, page)
	for _, now := range next.page.suspended {
		switch {
		case slices.ContainsFunc(c.page.suspended, now.same):
		case slices.ContainsFunc(itemsOf(c.page.stored.Layout), now.same):
			return next, fmt.Errorf("that would stop %s, so change that first: %s", now, now.Reason)
		default:
			return next, errors.New(now.Reason)
		}
	}
	return next, err
}

// combine binds a config and the page's layout to a pack. It suspends each item of the page's that does not suit
// them: only the page could mend that, so it must not keep the daemon from starting.
func combine(cfg *config.Config, loaded *Model, page pageLayout) (Change, error) {
	active := itemsOf(page.stored.Layout)
	page.suspended = nil
	for {
		bound, err := cfg.With(layoutOf(active))
		if err == nil && !loaded.Missing {
			err = bound.Bind(loaded.Info)
		}
		if err == nil {
			return Change{Config: bound, Model: loaded, page: page}, nil
		}
		faults, _ := errors.AsType[config.Error](err)
		var faulty []item
		active, faulty = partByFaults(active, faults)
		if len(faulty) == 0 {
			return Change{}, err
		}
		page.suspended = append(page.suspended, faulty...)
	}
}
