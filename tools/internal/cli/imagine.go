package cli

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"seelatch/engine/inspect"
	"seelatch/modelpack"
	"seelatch/tools/internal/dataset"
	"seelatch/tools/internal/photo"
)

type imagineCommand struct {
	Pack     string `arg:"" help:"A pack that train wrote."`
	Dir      string `arg:"" help:"The photos that it was taught with. A pack holds no pixels, so the patches come from these."`
	Category string `arg:"" help:"The category to imagine."`
	Output   string `short:"o" default:"imagined.png" placeholder:"FILE" help:"The picture to write, ${default} if left out."`
	Given    string `and:"given" placeholder:"PHOTO" help:"Complete the object from one patch of this photo."`
	At       []int  `and:"given" placeholder:"X,Y" help:"Where that patch is, in pixels of the upright photo."`
	Seed     uint64 `placeholder:"N" help:"Vary the random draws."`
}

func (imagineCommand) Help() string {
	return `Examples:

	seelatch imagine cat.pack photos cat
	seelatch imagine cat.pack photos cat --given door.jpg --at 310,140 -o rest.png`
}

func (c imagineCommand) Validate() error {
	if len(c.At) != 0 && len(c.At) != 2 {
		return errors.New("--at takes two numbers, as in --at 310,140")
	}
	return checkExtension("-o", c.Output, ".png")
}

func (c imagineCommand) Run(ctx context.Context, out console) error {
	pack, err := modelpack.Load(c.Pack)
	if err != nil {
		return err
	}
	category, err := knownCategory(pack, c.Pack, c.Category)
	if err != nil {
		return err
	}
	set, err := readSet(ctx, out, c.Dir, dataset.Options{Viewing: true, Known: pack.Info().Categories})
	if err != nil {
		return err
	}
	for _, skipped := range set.Skipped {
		out.warn(skipped.Error())
	}
	if !slices.Contains(set.Categories, category) {
		return fmt.Errorf("no photo in %s is labelled %q: give the folder that the pack was taught with", c.Dir, category)
	}
	if err := checkOutput("-o", c.Output, append(pathsOf(set), c.Given, c.Pack)...); err != nil {
		return err
	}
	study, err := inspect.NewStudy(ctx, pack, category, set.Photos)
	if err != nil {
		return err
	}
	if study.Photos() == 0 {
		return fmt.Errorf("%s finds no box for %q in its photos in %s: give the folder that it was taught with", c.Pack, category, c.Dir)
	}
	picture, err := c.draw(study)
	if err != nil {
		return err
	}
	if err := writeChart(c.Output, picture); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.stdout, "Imagined %s from %s, and wrote %s.\n", category, counted(study.Photos(), "photo", "photos"), printable(c.Output))
	return err
}

func (c imagineCommand) draw(study *inspect.Study) (*image.RGBA, error) {
	if len(c.At) == 0 {
		return study.Imagine(c.Seed), nil
	}
	frame, err := photo.Read(c.Given)
	if err != nil {
		return nil, err
	}
	picture, err := study.Complete(frame, image.Pt(c.At[0], c.At[1]))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Given, err)
	}
	return picture, nil
}
