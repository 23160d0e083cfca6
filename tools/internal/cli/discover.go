package cli

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seelatch/engine/inspect"
	"seelatch/engine/learn"
	"seelatch/tools/internal/photo"
)

type discoverCommand struct {
	Dir    string `arg:"" help:"A folder of photos, with or without subfolders. Labels are ignored."`
	JSON   bool   `help:"Print a line of JSON for each part."`
	Output string `short:"o" placeholder:"FILE" help:"Draw each hierarchy, with its patches and the bits that it saves, in this .png file."`
}

func (discoverCommand) Help() string {
	return `Examples:

	seelatch discover photos -o found.png
	seelatch discover photos --json`
}

func (c discoverCommand) Validate() error {
	if c.Output != "" && !strings.EqualFold(filepath.Ext(c.Output), ".png") {
		return fmt.Errorf("-o %q must end in .png, as in found.png", c.Output)
	}
	return nil
}

// learnedPart is what discover prints of one part.
type learnedPart struct {
	ID        int            `json:"id"`
	Level     int            `json:"level"`
	Children  []int          `json:"children"`
	BitsSaved float64        `json:"bits_saved"`
	Instances []partInstance `json:"instances"`
}

type partInstance struct {
	Source string `json:"source"`
	Box    [4]int `json:"box"`
}

func (c discoverCommand) Run(ctx context.Context, out console) error {
	sources, errs := findSources([]string{c.Dir}, "")
	for _, problem := range errs {
		out.printError(problem)
	}
	if len(sources) == 0 {
		return errReported
	}
	if err := c.checkOutput(sources); err != nil {
		return err
	}
	photos := make([]learn.Photo, len(sources))
	for i, s := range sources {
		photos[i] = learn.Photo{Name: s.path, Load: func() (*image.YCbCr, error) { return photo.Read(s.path) }}
	}
	bar := newProgress(out.stderr)
	found, err := inspect.Discover(ctx, photos, bar.show)
	bar.clear()
	for _, problem := range found.Unreadable {
		out.printError(problem)
	}
	if err != nil {
		return err
	}
	for _, note := range found.Notes {
		fmt.Fprintln(out.stderr, "Note:", note)
	}
	if c.JSON {
		err = printParts(out, found, photos)
	} else {
		err = c.printHierarchies(out, found, photos)
	}
	if err == nil && c.Output != "" {
		err = writeChart(c.Output, found.Picture())
	}
	if err == nil && len(errs)+len(found.Unreadable) > 0 {
		return errReported
	}
	return err
}

// checkOutput finds out before the search that the picture would replace a photo, or has nowhere to go.
func (c discoverCommand) checkOutput(sources []source) error {
	if c.Output == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(c.Output)); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.Output, photo.Explain(filepath.Dir(c.Output), err))
	}
	if old, err := os.Stat(c.Output); err == nil && slices.ContainsFunc(sources, func(s source) bool {
		info, err := os.Stat(s.path)
		return err == nil && os.SameFile(info, old)
	}) {
		return fmt.Errorf("-o %q is one of the photos to search: name a file outside %s", c.Output, c.Dir)
	}
	return nil
}

func writeChart(path string, picture image.Image) error {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	if err == nil {
		err = os.WriteFile(path, encoded.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write %w", photo.Explain(path, err))
	}
	return nil
}

func printParts(out console, found inspect.Discovery, photos []learn.Photo) error {
	for i, part := range found.Parts {
		line := learnedPart{ID: i + 1, Level: part.Level, Children: []int{}, BitsSaved: part.BitsSaved}
		for _, child := range part.Children {
			line.Children = append(line.Children, child+1)
		}
		for _, at := range part.Instances {
			line.Instances = append(line.Instances, partInstance{photos[at.Photo].Name, [4]int{at.Box.Min.X, at.Box.Min.Y, at.Box.Max.X, at.Box.Max.Y}})
		}
		if err := out.printJSON(line); err != nil {
			return err
		}
	}
	return nil
}

func (c discoverCommand) printHierarchies(out console, found inspect.Discovery, photos []learn.Photo) error {
	read := len(photos) - len(found.Unreadable)
	if len(found.Roots) == 0 {
		_, err := fmt.Fprintf(out.stdout, "Nothing recurs in these %d photos. A thing needs some detail, and to be seen from about the same side in ten or more.\n", read)
		return err
	}
	fmt.Fprintf(out.stdout, "Found %s in %d photos.\n\n", counted(len(found.Roots), "hierarchy", "hierarchies"), read)
	rows := [][]string{{"Part", "Level", "Bits saved", "Photos", "For example"}}
	for _, root := range found.Roots {
		part := found.Parts[root]
		shownIn := slices.CompactFunc(slices.Clone(part.Instances), func(a, b inspect.Instance) bool { return a.Photo == b.Photo })
		at := shownIn[len(shownIn)/2]
		rows = append(rows, []string{
			strconv.Itoa(root + 1), strconv.Itoa(part.Level), fmt.Sprintf("%.0f", part.BitsSaved), outOf(len(shownIn), read),
			fmt.Sprintf("%s at [%d %d %d %d]", printable(photos[at.Photo].Name), at.Box.Min.X, at.Box.Min.Y, at.Box.Max.X, at.Box.Max.Y),
		})
	}
	err := printTable(out.stdout, rows)
	if c.Output == "" {
		fmt.Fprintln(out.stdout, "\nAdd -o found.png to see them.")
	}
	return err
}
