package dataset

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"seelatch/tools/internal/label"
	"seelatch/tools/internal/photo"
)

// part is a set of the parts of a split set. A list can put one photo in several.
type part uint8

const (
	trainPart part = 1 << iota
	validPart
	testPart
)

var partNames = map[part]string{trainPart: "train", validPart: "valid", testPart: "test"}

var partPattern = regexp.MustCompile(`^(?:obj_|instances_)?(?:(train(?:ing|val)?)|(val(?:id(?:ation)?)?)|(test(?:ing)?))(?:20\d\d|[ _-]?(?:set|data|images|annotations))?$`)

// partNamed returns the part that a folded name, such as "val2017", stands for, or 0.
func partNamed(name string) part {
	groups := partPattern.FindStringSubmatch(name)
	for i := 1; i < len(groups); i++ {
		if groups[i] != "" {
			return 1 << (i - 1)
		}
	}
	return 0
}

// partOfFile returns the part that a file's folder, or the folder above its image folder, is named for.
func partOfFile(file string) part {
	dir := path.Dir(photo.Fold(file))
	if partNamed(path.Base(dir)) == 0 && imageFolders.MatchString(path.Base(dir)) {
		dir = path.Dir(dir)
	}
	return partNamed(path.Base(dir))
}

// applyList puts the photos that a file such as train.txt lists into its part.
func applyList(data []byte, into part, byStem map[string][]*entry) {
	for _, line := range label.PhotoList(data) {
		name := photo.Fold(path.Base(strings.ReplaceAll(strings.TrimSpace(line), `\`, "/")))
		// Pascal VOC lists names with no extension, and YOLO lists paths. Folders have sorted out names that repeat.
		for _, matches := range [][]*entry{byStem[name], byStem[stem(name)]} {
			if len(matches) == 1 {
				matches[0].parts |= into
				break
			}
		}
	}
}

// choosePart keeps the photos to teach or to test with, if the set is split.
func (r *reader) choosePart(entries []*entry) ([]*entry, error) {
	var present part
	for _, e := range entries {
		present |= e.parts
	}
	if present&(present-1) == 0 && !slices.ContainsFunc(entries, func(e *entry) bool { return e.parts != present }) {
		return entries, nil // not split, or only one part of a split set
	}
	wanted := trainPart
	if r.Testing {
		wanted = validPart
		if present&testPart != 0 {
			wanted = testPart
		}
	}
	if present&wanted == 0 {
		return nil, fmt.Errorf("%s is split into parts, but has no %s part: give the folder of the part to use", r.dir, partNames[wanted])
	}
	r.set.Part = partNames[wanted]
	var outside []string
	entries = slices.DeleteFunc(entries, func(e *entry) bool {
		if e.parts == 0 && !r.Testing && len(e.folders) > 0 && isBackground(photo.Fold(e.folders[0])) {
			return false
		}
		if e.parts == 0 {
			outside = append(outside, e.path)
		}
		return e.parts&wanted == 0
	})
	r.warn("Left out, because they are in none of the train, valid and test parts", outside, "Move them into one to use them.")
	return entries, nil
}

func stem(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}
