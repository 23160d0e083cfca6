package photo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"seelatch/capture"
)

// MaxEntries is the most files and folders that one folder may hold, at any depth.
const MaxEntries = 500_000

// Tree is what a folder holds. Its paths are relative to the folder, with forward slashes, in natural order.
type Tree struct {
	Photos  []string
	Others  []string // files that are not photos
	Folders []string
	// Unreadable has an error for each subfolder or link that could not be opened.
	Unreadable []error
}

// Walk lists a folder and its subfolders. It follows links, except those that lead back to or above a folder
// that it is in, and leaves out what operating systems hide there.
func Walk(root string) (Tree, error) {
	return walk(root, MaxEntries)
}

func walk(root string, limit int) (Tree, error) {
	w := walker{root: root, remaining: limit}
	resolved, err := filepath.Abs(root)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err == nil {
		err = w.enter("", []string{resolved})
	}
	switch {
	case errors.Is(err, errTooMany):
		return Tree{}, fmt.Errorf("%s holds more than the limit of %d files: choose the folder that holds only the photos", root, limit)
	case err != nil:
		return Tree{}, Explain(root, err)
	}
	return w.tree, nil
}

// Explain turns a file system's error into one line that names the path.
func Explain(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist: check the path", path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

var errTooMany = errors.New("too many files")

type walker struct {
	root      string
	remaining int
	tree      Tree
}

// enter lists one folder. ancestors has the real paths of the folders that lead to it, and its own last.
func (w *walker) enter(folder string, ancestors []string) error {
	here := ancestors[len(ancestors)-1]
	entries, err := os.ReadDir(here)
	if err != nil {
		return err
	}
	w.remaining -= len(entries)
	if w.remaining < 0 {
		return errTooMany
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return CompareNames(a.Name(), b.Name()) })
	for _, entry := range entries {
		if isSystemFile(entry.Name()) {
			continue
		}
		name := path.Join(folder, entry.Name())
		target, mode, err := follow(filepath.Join(here, entry.Name()), entry.Type())
		switch {
		case err == nil && mode.IsDir():
			if !slices.ContainsFunc(ancestors, func(open string) bool { return holds(target, open) }) {
				w.tree.Folders = append(w.tree.Folders, name)
				err = w.enter(name, append(ancestors, target))
			}
		case capture.IsPhoto(name):
			w.tree.Photos, err = append(w.tree.Photos, name), nil // if it is broken, reading it will say so
		case err == nil && mode.IsRegular():
			w.tree.Others = append(w.tree.Others, name)
		}
		if errors.Is(err, errTooMany) {
			return err
		} else if err != nil {
			w.tree.Unreadable = append(w.tree.Unreadable, Explain(filepath.Join(w.root, name), err))
		}
	}
	return nil
}

func follow(name string, mode fs.FileMode) (string, fs.FileMode, error) {
	if mode.IsDir() || mode.IsRegular() {
		return name, mode, nil
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", 0, errors.New("the link leads nowhere")
	}
	info, err := os.Stat(target)
	if err != nil {
		return "", 0, err
	}
	return target, info.Mode(), nil
}

// holds reports whether inner is the folder outer or lies in it.
func holds(outer, inner string) bool {
	way, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(way)
}

func isSystemFile(name string) bool {
	switch strings.ToLower(name) {
	case "__macosx", "@eadir", "#recycle", "$recycle.bin", "system volume information", "lost+found", "thumbs.db", "desktop.ini":
		return true
	}
	return strings.HasPrefix(name, ".")
}

// Fold gives the same text for names that differ only in case or Unicode form.
func Fold(name string) string {
	return strings.ToLower(norm.NFKC.String(name))
}

// CompareNames orders names as people count, so that 2.jpg comes before 10.jpg.
func CompareNames(a, b string) int {
	a, b = Fold(a), Fold(b)
	for a != "" && b != "" {
		numberA, numberB := leadingDigits(a), leadingDigits(b)
		if numberA == "" || numberB == "" {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			a, b = a[1:], b[1:]
			continue
		}
		a, b = a[len(numberA):], b[len(numberB):]
		numberA, numberB = strings.TrimLeft(numberA, "0"), strings.TrimLeft(numberB, "0")
		if order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB)); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

func leadingDigits(s string) string {
	return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))]
}
