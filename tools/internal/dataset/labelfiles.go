package dataset

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"seelatch/tools/internal/label"
	"seelatch/tools/internal/photo"
)

// labelFiles finds the label files of a set, in its folder and next to it. Its paths are absolute, with forward slashes.
type labelFiles struct {
	dir, root string                       // the set's folder, as it was given and as an absolute path
	listings  map[string]map[string]string // each folder's names, by their folded form
	classes   map[string]label.Classes     // by folder
	used      map[string]bool
}

// lookUp follows names down from a folder, whatever their case and Unicode form. It returns "" if one is missing.
func (f labelFiles) lookUp(dir string, names ...string) string {
	for _, name := range names {
		listing := f.list(dir)
		actual, found := listing[name]
		if !found {
			actual, found = listing[photo.Fold(name)]
			if !found {
				return ""
			}
		}
		dir = path.Join(dir, actual)
	}
	return dir
}

func (f labelFiles) list(dir string) map[string]string {
	listing, known := f.listings[dir]
	if !known && dir != "" {
		listing = map[string]string{}
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed holds no labels
		for _, e := range entries {
			if !strings.HasPrefix(e.Name(), ".") {
				listing[photo.Fold(e.Name())] = e.Name()
				listing[e.Name()] = e.Name()
			}
		}
		f.listings[dir] = listing
	}
	return listing
}

// withExtension returns the folded names of some of a folder's files, sorted.
func (f labelFiles) withExtension(dir string, extensions ...string) (names []string) {
	for name := range f.list(dir) {
		if slices.Contains(extensions, path.Ext(name)) && name == photo.Fold(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (f labelFiles) read(file string, limit int64) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return nil, photo.Explain(f.shown(file), err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file of labels: rename it", f.shown(file))
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MB for this kind of label file", f.shown(file), limit>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, photo.Explain(f.shown(file), err)
	}
	return data, nil
}

func (f labelFiles) inside(file string) bool {
	return strings.HasPrefix(file+"/", strings.TrimSuffix(f.root, "/")+"/")
}

// shown returns a path as the user would write it.
func (f labelFiles) shown(file string) string {
	way, err := filepath.Rel(f.root, file)
	if err != nil {
		return file
	}
	return filepath.Join(f.dir, way)
}
