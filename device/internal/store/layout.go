package store

import (
	"errors"
	"path/filepath"

	"seelatch/internal/wire"
)

const layoutFile = "layout.json"

type storedLayout struct {
	versioned
	wire.PageLayout
}

// LoadLayout reads what was edited on the page. With nothing there, it is empty.
func LoadLayout(dir string) (wire.PageLayout, error) {
	var stored storedLayout
	if err := load(filepath.Join(dir, layoutFile), &stored); err != nil {
		return wire.PageLayout{}, err
	}
	return stored.PageLayout, nil
}

// SaveLayout replaces it. A damaged file is set aside, since something may yet be read from it.
func SaveLayout(disk Disk, dir string, layout wire.PageLayout) error {
	path := filepath.Join(dir, layoutFile)
	if _, err := LoadLayout(dir); errors.Is(err, ErrDamaged) {
		if err := setAside(disk, path); err != nil {
			return err
		}
	}
	return save(disk, path, storedLayout{versioned{format}, layout})
}

// ErrStale refuses an edit of a layout that is no longer the latest.
var ErrStale = errors.New("the rules have been changed on another page: look at them, and try again")
