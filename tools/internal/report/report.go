// Package report writes one self-contained HTML page on how a pack did on some photos.
package report

import (
	"context"
	_ "embed" // the page's template
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"seelatch/engine"
	"seelatch/engine/learn"
	"seelatch/modelpack"
	"seelatch/tools/internal/dataset"
	"seelatch/tools/internal/eval"
)

// Run is a pack, some labelled photos, and what was found in each.
type Run struct {
	name     string
	pack     *modelpack.Pack
	photos   []learn.Photo
	results  []engine.Result
	boxes    [][]learn.Box // of each photo: those that were taught, or else its labelled ones
	training bool
	// roughBoxes are those of the paper preset, which often cover only a part of the thing, and cannot be taught.
	roughBoxes bool
	warnings   []string
}

// OfTesting is a run on photos that the pack was not taught with.
func OfTesting(packPath string, pack *modelpack.Pack, set dataset.Set, results []engine.Result) Run {
	r := Run{name: filepath.Base(packPath), pack: pack, photos: set.Photos, results: results, warnings: slices.Clone(set.Warnings)}
	r.roughBoxes = pack.Info().Sampling == "harris"
	for _, skipped := range set.Skipped {
		r.warnings = append(r.warnings, "Skipped "+skipped.Error())
	}
	for _, p := range set.Photos {
		r.boxes = append(r.boxes, p.Boxes)
	}
	return r
}

// OfTraining is a run on the training photos, each judged by a model that never saw it.
func OfTraining(packPath string, pack *modelpack.Pack, set dataset.Set, summary learn.Summary) Run {
	r, info := OfTesting(packPath, pack, set, make([]engine.Result, len(set.Photos))), pack.Info()
	r.training, r.warnings = true, append(r.warnings, summary.Warnings...)
	for i, trial := range summary.Trials {
		result := &r.results[i]
		r.boxes[i], result.Scores = trial.Taught, trial.Scores
		for _, guess := range trial.Guesses {
			result.Candidates = append(result.Candidates, engine.Detection(guess))
			if guess.Confidence >= info.Thresholds[slices.Index(info.Categories, guess.Category)] {
				result.Detections = append(result.Detections, engine.Detection(guess))
			}
		}
	}
	return r
}

//go:embed page.html
var pageSource string

// page is all that the template shows.
type page struct {
	Name       string
	Training   bool
	RoughBoxes bool
	Warnings   []string
	Figures    eval.Report
	Categories []section
	Confusion  *confusionChart // nil if there are no two categories to confuse
}

// Unfolded reports whether the categories are few enough to show all their photos at once.
func (p page) Unfolded() bool { return len(p.Categories) <= 4 }

// Write makes the page on all cores. progress is told how many categories are done; calls never overlap.
func (r Run) Write(ctx context.Context, w io.Writer, progress func(done, total int)) error {
	info := r.pack.Info()
	confusion := eval.NewConfusion(info.Categories, r.photos, r.results)
	p := page{
		Name: r.name, Training: r.training, RoughBoxes: r.roughBoxes, Warnings: r.warnings, Figures: eval.Score(info.Categories, r.photos, r.results),
		Categories: make([]section, len(info.Categories)), Confusion: newConfusionChart(info.Categories, confusion),
	}
	thumbnails := newThumbnails(r.photos)
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	var reporting sync.Mutex
	done := 0
	progress(done, len(p.Categories))
	for c := range p.Categories {
		workers.Go(func() (err error) {
			rival, times := confusion.MostConfused(c)
			s := subject{r, p.Figures.Categories[c], info.Thresholds[c], tally{info.Categories[rival], times}, mostPictured / len(p.Categories), thumbnails}
			p.Categories[c], err = s.section(ctx)
			reporting.Lock()
			defer reporting.Unlock()
			done++
			progress(done, len(p.Categories))
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	layout := template.Must(template.New("page").Funcs(template.FuncMap{"percent": percent, "figure": figure}).Parse(pageSource))
	return layout.Execute(w, p)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func figure(value *float64) string {
	if value == nil {
		return "–"
	}
	return fmt.Sprintf("%.1f", *value)
}
