package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"seelatch/internal/wire"
)

// ErrName marks a name that no new category may have.
var ErrName = errors.New("choose another name")

// folderFor returns the folder that has a name in any case, as a Mac would, or else a new one.
func folderFor(shelf wire.Shelf, name string) (string, error) {
	folder := wire.Spelling(slices.Sorted(maps.Keys(shelf.Categories)), name)
	switch {
	case shelf.Categories[folder] > 0:
	case wire.NamesSplit(folder):
		return "", fmt.Errorf("training takes a folder named %q for one part of a split set: %w", folder, ErrName)
	case len(shelf.Categories) >= maxCategories:
		return "", fmt.Errorf("%w, at %d categories: remove one", ErrFull, maxCategories)
	}
	return folder, nil
}

// Move files a photo under another category, with its boxes.
func (p *Photos) Move(photo wire.Photo, name string) (wire.Photo, error) {
	p.changing.Lock()
	defer p.changing.Unlock()
	if err := p.find(photo); err != nil {
		return photo, err
	}
	_, shelf, err := p.List()
	if err != nil {
		return photo, err
	}
	folder, err := folderFor(shelf, name)
	if err != nil {
		return photo, err
	}
	if err := p.move(photo, folder); err != nil {
		return photo, err
	}
	return wire.Photo{Category: folder, Name: photo.Name}, p.editDrawings(func(all drawings) {
		all.relabel(photo.Name, photo.Category, folder)
		if folder == wire.Background {
			delete(all, photo.Name)
		}
	})
}

func (p *Photos) move(photo wire.Photo, folder string) error {
	to := filepath.Join(p.dir, folder)
	if err := os.MkdirAll(to, 0o750); err != nil {
		return err
	}
	if err := p.disk.Rename(p.Path(photo), filepath.Join(to, photo.Name)); err != nil {
		return err
	}
	p.removeIfEmpty(photo.Category)
	return p.disk.SyncDir(to)
}

// NewName returns the folder that a category's photos would go to under a name. It may be another category's.
func (p *Photos) NewName(category, name string) (string, error) {
	_, shelf, err := p.List()
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(shelf.Categories, func(folder string, _ int) bool { return wire.SameName(folder, category) })
	return folderFor(shelf, name)
}

// Rename moves a category's photos and boxes to a folder that NewName has given.
func (p *Photos) Rename(category, folder string) error {
	return p.changeCategory(category, folder, func(photo wire.Photo) error { return p.move(photo, folder) })
}

// Remove deletes a category's photos, and its boxes in other photos.
func (p *Photos) Remove(category string) error {
	return p.changeCategory(category, wire.Background, p.remove)
}

func (p *Photos) changeCategory(category, heir string, change func(wire.Photo) error) error {
	p.changing.Lock()
	defer p.changing.Unlock()
	photos, _, err := p.List()
	if err != nil {
		return err
	}
	photos = slices.DeleteFunc(photos, func(photo wire.Photo) bool { return !wire.SameName(photo.Category, category) })
	for _, photo := range photos {
		if err := change(photo); err != nil {
			return err
		}
	}
	return p.editDrawings(func(all drawings) {
		for name := range all {
			all.relabel(name, category, heir)
		}
		for _, photo := range photos {
			if heir == wire.Background {
				delete(all, photo.Name)
			}
		}
	})
}

// Renaming gives a category another name, or removes it if To is empty.
type Renaming struct{ From, To string }

// Rename adds one category's totals to another's, or drops them.
func (c Counts) Rename(r Renaming) {
	for counter, total := range maps.Clone(c) {
		if counter.Category == "" || !wire.SameName(counter.Category, r.From) {
			continue
		}
		delete(c, counter)
		counter.Category = r.To
		if r.To != "" {
			c[counter] += total
		}
	}
}
