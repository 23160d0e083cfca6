package dataset

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"seelatch/tools/internal/label"
	"seelatch/tools/internal/photo"
)

// attachCOCO reads the COCO files in the set's folder, and those of the export that the folder is a part of.
func (r *reader) attachCOCO(f labelFiles, byStem map[string][]*entry) error {
	for _, file := range r.jsonFiles(f) {
		data, err := f.read(file, maxCOCOBytes)
		if err != nil {
			return err
		}
		listed, err := label.COCO(data)
		if errors.Is(err, label.ErrOtherFormat) {
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.shown(file), err)
		}
		f.used[file] = true
		own := partNamed(stem(photo.Fold(path.Base(file))))
		var missing []string
		for _, item := range listed {
			matches := f.photosNamed(item.File, file, own, byStem[photo.Fold(stem(path.Base(item.File)))])
			switch len(matches) {
			case 0:
				missing = append(missing, item.File)
			case 1:
				matches[0].sheets = append(matches[0].sheets, sheet{item.Sheet, f.shown(file), true})
				matches[0].parts |= own
			default:
				return fmt.Errorf("%s: %q could be %s or %s: add the folder to its file_name", f.shown(file), item.File, matches[0].path, matches[1].path)
			}
		}
		if f.inside(file) {
			r.warn("Listed in "+f.shown(file)+", but not found", missing, "Put the photos in the folder too.")
		}
	}
	return nil
}

func (r *reader) jsonFiles(f labelFiles) (files []string) {
	for _, name := range r.tree.Others {
		if path.Ext(photo.Fold(name)) == ".json" {
			files = append(files, path.Join(f.root, name))
		}
	}
	dir := f.root
	for range levelsAbove {
		if name := photo.Fold(path.Base(dir)); partNamed(name) == 0 && !containers.MatchString(name) {
			break
		}
		dir = path.Dir(dir)
		for _, folder := range []string{dir, f.lookUp(dir, "annotations")} {
			for _, name := range f.withExtension(folder, ".json") {
				files = append(files, f.lookUp(folder, name))
			}
		}
	}
	return files
}

// photosNamed returns the candidates that best fit a name in a COCO file, which may be a path on another machine.
func (f labelFiles) photosNamed(name, jsonFile string, own part, candidates []*entry) (best []*entry) {
	if own == 0 {
		own = partOfFile(name)
	}
	var bestFit []int
	for _, e := range candidates {
		file := path.Join(f.root, e.path)
		if its := partOfFile(file); own != 0 && its != 0 && its != own {
			continue
		}
		fit := []int{shared(backwards(name), backwards(file)), shared(steps(jsonFile), steps(file))}
		if order := slices.Compare(fit, bestFit); order > 0 {
			best, bestFit = []*entry{e}, fit
		} else if order == 0 {
			best = append(best, e)
		}
	}
	return best
}

func steps(file string) []string {
	return strings.Split(photo.Fold(file), "/")
}

func backwards(file string) []string {
	names := steps(file)
	slices.Reverse(names)
	return names
}

// shared counts the names that two paths start with.
func shared(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
