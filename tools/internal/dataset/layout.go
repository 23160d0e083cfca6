package dataset

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"seelatch/tools/internal/photo"
)

const background = "background"

// imageFolders are folders that tools keep photos in, whatever those show.
var imageFolders = regexp.MustCompile(`^(images|jpegimages|imgs?|obj_\w+_data)$`)

// annotationFolders are folders that tools keep beside the photos. Pictures in them are masks or previews.
var annotationFolders = regexp.MustCompile(`^(labels|annotations|imagesets|segmentationclass|segmentationobject)$`)

// layout tells the folders that name categories from those that only structure a set.
type layout struct {
	tree     photo.Tree
	children map[string][]string // the folded names of each folder's subfolders that hold photos
	direct   map[string]bool     // the folders that hold photos themselves
}

func newLayout(tree photo.Tree) layout {
	l := layout{tree, map[string][]string{}, map[string]bool{}}
	seen := map[string]bool{".": true}
	for _, file := range tree.Photos {
		l.direct[path.Dir(file)] = true
		for dir := path.Dir(file); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			l.children[path.Dir(dir)] = append(l.children[path.Dir(dir)], photo.Fold(path.Base(dir)))
		}
	}
	return l
}

func (l layout) entries() []*entry {
	type place struct {
		folders       []string
		parts         part
		isAnnotations bool
	}
	places := map[string]place{}
	var entries []*entry
	for _, file := range l.tree.Photos {
		p, known := places[path.Dir(file)]
		if !known {
			p.folders, p.parts, p.isAnnotations = l.locate(path.Dir(file))
			places[path.Dir(file)] = p
		}
		if !p.isAnnotations {
			entries = append(entries, &entry{path: file, folders: p.folders, parts: p.parts})
		}
	}
	return entries
}

// locate splits the way to a folder into the names that could be categories and the part of the set that it is in.
func (l layout) locate(dir string) (folders []string, parts part, isAnnotations bool) {
	if dir == "." {
		return nil, 0, false
	}
	at := "."
	for name := range strings.SplitSeq(dir, "/") {
		at = path.Join(at, name)
		switch folded := photo.Fold(name); {
		case l.isAnnotationFolder(at):
			return nil, 0, true
		case parts == 0 && len(folders) <= 1 && l.isPart(at):
			parts = partNamed(folded)
		case !imageFolders.MatchString(folded) && (len(folders) > 0 || !l.isWrapper(at)):
			folders = append(folders, name)
		}
	}
	return folders, parts, false
}

// isAnnotationFolder is false for a folder that only has the name: a workshop may well teach its labels.
func (l layout) isAnnotationFolder(dir string) bool {
	return annotationFolders.MatchString(photo.Fold(path.Base(dir))) && l.has(path.Dir(dir), imageFolders.MatchString)
}

// isPart tells a set's train folder from a category of trains, and its valid folder from a category of valid parts.
func (l layout) isPart(dir string) bool {
	parent := path.Dir(dir)
	switch own := partNamed(photo.Fold(path.Base(dir))); {
	case own == 0:
		return false
	case l.has(dir, isBackground), l.has(dir, imageFolders.MatchString), imageFolders.MatchString(photo.Fold(path.Base(parent))):
		return true
	case len(l.children[parent]) == 1:
		return parent == "." && !l.direct[dir]
	case own == trainPart:
		return l.has(parent, func(name string) bool { return partNamed(name)&^trainPart != 0 })
	}
	return l.has(parent, isTrain)
}

// isWrapper reports whether a folder only holds the set, as one that came out of an archive does.
func (l layout) isWrapper(dir string) bool {
	parent := path.Dir(dir)
	alone := len(l.children[parent]) == 1 && !l.direct[parent] && !isBackground(photo.Fold(path.Base(dir)))
	return alone && (l.has(dir, isBackground) || l.has(dir, isTrain))
}

func (l layout) has(dir string, match func(child string) bool) bool {
	return slices.ContainsFunc(l.children[dir], match)
}

func isTrain(folded string) bool { return partNamed(folded) == trainPart }

func isBackground(folded string) bool {
	folded = strings.Trim(folded, "_ ")
	return folded == background || folded == background+"s"
}
