package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"seelatch/engine"
	"seelatch/engine/learn"
	"seelatch/internal/wire"
	"seelatch/modelpack"
	"seelatch/tools/internal/dataset"
	"seelatch/tools/internal/eval"
	"seelatch/tools/internal/ledger"
	"seelatch/tools/internal/remote"
)

type teachCommand struct {
	Device string `arg:"" help:"The address of the device's page, such as raspberrypi.local:8080."`
	Dir    string `arg:"" help:"The folder that keeps all the photos. Use the same one each time."`
	Output string `short:"o" placeholder:"PACK" help:"The pack to write. Default: DIR/taught.pack."`
	Preset string `enum:"default,accurate,paper" default:"default" help:"As for train: ${enum}."`
	Size   int    `placeholder:"PX" help:"As for train. Default: that of the device's pack."`
	DryRun bool   `help:"Compare the packs, and push nothing."`
	Force  bool   `help:"Push the new pack even if it does worse, or lacks a category."`
	tokenFlag
}

func (teachCommand) Help() string {
	return `Fetches the device's new photos, learns from the whole folder, compares the old pack with the new one, and pushes that unless it does worse.

Examples:

	seelatch teach raspberrypi.local:8080 photos --token-file token
	seelatch teach localhost:8080 photos --dry-run`
}

func (c teachCommand) Validate() error { return trainCommand{Size: c.Size}.Validate() }

// trained is a new pack, with its photos and its held-out results.
type trained struct {
	pack    *modelpack.Pack
	photos  []learn.Photo
	summary learn.Summary
}

func (c teachCommand) Run(ctx context.Context, out console) error {
	c.Output = cmp.Or(c.Output, filepath.Join(c.Dir, "taught.pack"))
	device, err := c.open(c.Device)
	if err != nil {
		return err
	}
	if _, err := pull(ctx, out, device, c.Dir); err != nil {
		return err
	}
	if _, err := os.Stat(c.Dir); err != nil {
		return fmt.Errorf("%s has no photos yet: record some under Teach on its page", device)
	}
	if err := checkWritable(c.Output); err != nil {
		return err
	}
	old, oldID, err := runningPack(ctx, device)
	if err != nil {
		return err
	}
	if old != nil {
		c.Size = cmp.Or(c.Size, old.Info().Size)
	}
	next, err := learnFolder(ctx, out, c.Dir, learn.Options{Preset: learn.Preset(c.Preset), Size: c.Size})
	if err != nil {
		return err
	}
	if err := next.pack.Save(c.Output); err != nil {
		return err
	}
	fmt.Fprintf(out.stdout, "Learned from %s, and wrote %s.\n\n", counted(len(next.photos), "photo", "photos"), printable(c.Output))
	if err := printOutcomes(out, next.summary.Categories); err != nil {
		return err
	}
	out.warn(next.summary.Warnings...)
	return c.replace(ctx, out, device, old, oldID, next)
}

func runningPack(ctx context.Context, device *remote.Device) (pack *modelpack.Pack, id string, err error) {
	status, err := device.Status(ctx)
	if err != nil || status.Pack == nil {
		return nil, "", err
	}
	pack, err = device.Pack(ctx)
	return pack, status.Pack.ID, err
}

func learnFolder(ctx context.Context, out console, dir string, opt learn.Options) (trained, error) {
	set, err := readSet(ctx, out, dir, dataset.Options{})
	if err != nil {
		return trained{}, err
	}
	for _, skipped := range set.Skipped {
		out.warn("Skipped " + skipped.Error())
	}
	bar := newProgress(out.stderr)
	defer bar.clear()
	opt.Progress = bar.show
	pack, summary, err := learn.Train(ctx, set.Photos, opt)
	return trained{pack, set.Photos, summary}, err
}

// replace pushes the new pack, if the comparison with the old one allows it.
func (c teachCommand) replace(ctx context.Context, out console, device *remote.Device, old *modelpack.Pack, oldID string, next trained) error {
	record, err := ledger.Load(c.Dir)
	if err != nil {
		return err
	}
	var objection string
	if old != nil {
		if record.Pack != oldID {
			record.Taught = nil
		}
		objection, err = compare(ctx, out, old, record.Taught, next)
		if err != nil {
			return err
		}
	}
	if c.DryRun {
		return nil
	} else if objection != "" && !c.Force {
		return fmt.Errorf("the new pack %s, so the device keeps its old one: add photos, or give --force", objection)
	}
	data, err := packBytes(c.Output)
	if err != nil {
		return err
	}
	status, err := device.Push(ctx, data)
	if err != nil {
		return err
	}
	fmt.Fprintf(out.stdout, "\n%s now runs %s.\n", device, describePack(status.Pack))
	record.Pack, record.Taught = wire.Digest(data), nil
	for _, p := range next.photos {
		record.Taught = append(record.Taught, filepath.Base(p.Name))
	}
	return record.Save(c.Dir)
}

// compare prints both packs' results, and says what is against the new one, if anything is. The new one is judged by
// the folds of its training. The old one is judged on the photos that it was not taught with, if those are known.
func compare(ctx context.Context, out console, old *modelpack.Pack, taught []string, next trained) (objection string, err error) {
	photos, guessed := next.heldOut(setOf(taught))
	fair, title := len(taught) > 0 && len(photos) > 0, "On the %s that neither pack had seen:"
	if !fair {
		photos, guessed = next.heldOut(nil)
		title = "On all %s, which flatters the old pack if it was taught with them:"
	}
	results, err := detectAll(ctx, out, old, photos)
	if err != nil {
		return "", err
	}
	before := map[string]eval.Category{}
	for _, category := range eval.Score(old.Info().Categories, photos, results).Categories {
		before[category.Name] = category
	}
	rows, extraMistakes := [][]string{{"Category", "Old found in", "New found in", "Old false alarms in", "New false alarms in"}}, 0
	for _, now := range eval.Score(next.pack.Info().Categories, photos, guessed).Categories {
		was := before[now.Name]
		delete(before, now.Name)
		extraMistakes += was.Found - now.Found + now.FalseAlarms - was.FalseAlarms
		rows = append(rows, []string{now.Name, outOf(was.Found, now.Photos), outOf(now.Found, now.Photos), outOf(was.FalseAlarms, now.Others), outOf(now.FalseAlarms, now.Others)})
	}
	if len(before) > 0 {
		objection = "does not know " + abridged(slices.Sorted(maps.Keys(before)))
	} else if fair && extraMistakes > 0 {
		objection = "makes more mistakes"
	}
	fmt.Fprintf(out.stdout, "\n"+title+"\n\n", counted(len(photos), "photo", "photos"))
	return objection, printTable(out.stdout, rows)
}

// heldOut returns the photos but for those named, each with what a model that never saw it found there.
func (t trained) heldOut(except map[string]bool) (photos []learn.Photo, results []engine.Result) {
	thresholds := map[string]float64{}
	for _, outcome := range t.summary.Categories {
		thresholds[outcome.Category] = outcome.Threshold
	}
	for i, trial := range t.summary.Trials {
		if except[filepath.Base(t.photos[i].Name)] {
			continue
		}
		result := engine.Result{Scores: trial.Scores}
		for _, guess := range trial.Guesses {
			if guess.Confidence >= thresholds[guess.Category] {
				result.Detections = append(result.Detections, engine.Detection(guess))
			}
		}
		photos, results = append(photos, t.photos[i]), append(results, result)
	}
	return photos, results
}
