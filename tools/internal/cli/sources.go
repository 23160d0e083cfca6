package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"seelatch/tools/internal/photo"
)

// drawingSuffix keeps a drawing from replacing a photo, wherever it is put.
const drawingSuffix = ".boxes.jpg"

// source is a photo to look at.
type source struct {
	path    string
	drawing string // where to write it with its boxes, if anywhere
}

// findSources lists the photos at the paths, and what is wrong with any path. Drawings keep the photos' subfolders.
func findSources(paths []string, drawDir string) (sources []source, errs []error) {
	taken := map[string]bool{}
	add := func(path, name string) {
		s := source{path: path}
		if drawDir != "" {
			stem := filepath.Join(drawDir, strings.TrimSuffix(name, filepath.Ext(name)))
			s.drawing = stem + drawingSuffix
			for n := 2; taken[photo.Fold(s.drawing)]; n++ {
				s.drawing = fmt.Sprintf("%s-%d%s", stem, n, drawingSuffix)
			}
			taken[photo.Fold(s.drawing)] = true
		}
		sources = append(sources, s)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil {
			errs = append(errs, photo.Explain(path, err))
			continue
		} else if !info.IsDir() {
			add(path, filepath.Base(path))
			continue
		}
		tree, err := photo.Walk(path)
		if err == nil && len(tree.Photos) == 0 {
			err = fmt.Errorf("%s holds no photos", path)
		}
		errs = append(errs, tree.Unreadable...)
		if err != nil {
			errs = append(errs, err)
		}
		for _, name := range tree.Photos {
			if drawDir == "" || !strings.HasSuffix(name, drawingSuffix) {
				add(filepath.Join(path, name), name)
			}
		}
	}
	return sources, errs
}
