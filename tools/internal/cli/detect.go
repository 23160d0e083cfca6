package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"seelatch/engine"
	"seelatch/internal/draw"
	"seelatch/internal/wire"
	"seelatch/modelpack"
	"seelatch/tools/internal/photo"
)

type detectCommand struct {
	Pack      string   `arg:"" help:"A pack that train wrote."`
	Paths     []string `arg:"" name:"path" sep:"none" help:"Photos, or folders to search for photos."`
	JSON      bool     `help:"Print a line of JSON for each photo."`
	Threshold *float64 `placeholder:"T" help:"List boxes of at least this confidence, from 0 to 1, instead of using the pack's thresholds."`
	Draw      string   `placeholder:"DIR" help:"Write a copy of each photo into this folder, with its boxes drawn."`
}

func (detectCommand) Help() string {
	return `Examples:

	seelatch detect cat.pack door.jpg
	seelatch detect cat.pack new-photos --draw marked
	seelatch detect cat.pack new-photos --json --threshold 0`
}

func (c detectCommand) Validate() error {
	if t := c.Threshold; t != nil && !(*t >= 0 && *t <= 1) {
		return fmt.Errorf("--threshold must be from 0 to 1, such as 0.8, and is %v", *t)
	}
	return nil
}

// finding is what detect prints of one photo.
type finding struct {
	Source     string             `json:"source"`
	Width      int                `json:"width"`
	Height     int                `json:"height"`
	Scores     map[string]float64 `json:"scores"`
	Detections []wire.Detection   `json:"detections"`

	unreadable, undrawn error
}

func (c detectCommand) Run(ctx context.Context, out console) error {
	pack, err := modelpack.Load(c.Pack)
	if err != nil {
		return err
	}
	sources, faults := findSources(c.Paths, c.Draw)
	for _, fault := range faults {
		out.complain(fault)
	}
	categories := pack.Info().Categories
	err = inOrder(ctx, pack, len(sources), func(detector *engine.Detector, i int) finding {
		return c.examine(detector, categories, sources[i])
	}, func(_ int, f finding) (err error) {
		switch {
		case f.undrawn != nil:
			err = f.undrawn
		case f.unreadable != nil:
			out.complain(f.unreadable)
			faults = append(faults, f.unreadable)
		case c.JSON:
			err = out.printJSON(f)
		default:
			_, err = fmt.Fprintln(out.stdout, f)
		}
		return err
	})
	if err == nil && len(faults) > 0 {
		return errReported
	}
	return err
}

func (c detectCommand) examine(detector *engine.Detector, categories []string, s source) finding {
	picture, err := photo.Read(s.path)
	if err != nil {
		return finding{unreadable: err}
	}
	result := detector.Detect(picture)
	found := result.Detections
	if c.Threshold != nil {
		found = slices.DeleteFunc(slices.Clone(result.Candidates), func(d engine.Detection) bool { return d.Confidence < *c.Threshold })
	}
	f := finding{Source: s.path, Width: picture.Rect.Dx(), Height: picture.Rect.Dy(),
		Scores: wire.Scores(categories, result.Scores), Detections: wire.Detections(found)}
	if s.drawing != "" {
		f.undrawn = photo.WriteJPEG(s.drawing, draw.Annotated(picture, found))
	}
	return f
}

func (f finding) String() string {
	if len(f.Detections) == 0 {
		return printable(f.Source) + ": nothing"
	}
	boxes := make([]string, len(f.Detections))
	for i, d := range f.Detections {
		boxes[i] = fmt.Sprintf("%s %.0f%% at %v", d.Category, 100*d.Confidence, d.Box)
	}
	return printable(f.Source) + ": " + strings.Join(boxes, ", ")
}
