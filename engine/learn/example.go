package learn

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"seelatch/engine/internal/pyramid"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// example is a photo at the working size.
type example struct {
	picture *image.YCbCr
	labels  []int // ascending
	marks   []mark
	fold    int
	size    image.Point // of the photo itself
}

// mark is one instance of a category.
type mark struct {
	category  int
	box       geom.Box
	difficult bool
	certainty float32 // of a found box
	found     bool    // by training, so the photo may hold others
}

func (e *example) shows(category int) bool { return slices.Contains(e.labels, category) }

// given reports whether the user marked the category's instances.
func (e *example) given(category int) bool {
	return slices.ContainsFunc(e.marks, func(m mark) bool { return m.category == category && !m.found })
}

// doubt is the probability that the box which training found for a category is misplaced.
func (e *example) doubt(category int) float32 {
	for _, m := range e.marks {
		if m.category == category && m.found {
			return 1 - m.certainty
		}
	}
	return 0
}

func (e *example) grid() image.Point { return e.picture.Rect.Size().Div(pyramid.Step) }

func labelsOf(photo Photo) []string {
	labels := slices.Clone(photo.Labels)
	for _, box := range photo.Boxes {
		labels = append(labels, box.Category)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// categoryNames lists the categories in order, if they can be learned.
func categoryNames(photos []Photo) ([]string, error) {
	var all []string
	for _, photo := range photos {
		all = append(all, labelsOf(photo)...)
	}
	slices.Sort(all)
	names := slices.Compact(all)
	switch {
	case len(names) == 0:
		return nil, errors.New("no photo shows a category; put photos of the thing in a folder with its name")
	case len(names) > model.MaxCategories:
		return nil, fmt.Errorf("%d categories are past the limit of %d; teach fewer in one pack", len(names), model.MaxCategories)
	}
	for _, name := range names {
		if err := model.CheckName(name); err != nil {
			return nil, err
		}
		// A photo's boxes show what is not the category, too.
		if !slices.ContainsFunc(photos, func(p Photo) bool {
			return !slices.Contains(p.Labels, name) || slices.ContainsFunc(p.Boxes, func(b Box) bool { return b.Category == name })
		}) {
			return nil, fmt.Errorf("every photo shows %q, so there is nothing to tell it from; add photos without it in a folder named background", name)
		}
	}
	return names, nil
}

func (t *trainer) load(ctx context.Context, photos []Photo) error {
	t.examples = make([]example, len(photos))
	failures := make([]error, len(photos))
	err := t.each(ctx, t.begin("Reading photos", len(photos)), len(photos), func(_, i int) {
		t.examples[i], failures[i] = t.newExample(photos[i])
	})
	for i, failure := range failures {
		if failure != nil {
			return fmt.Errorf("%s: %w", photos[i].Name, failure)
		}
	}
	return err
}

func (t *trainer) newExample(photo Photo) (example, error) {
	frame, err := photo.Load()
	if err != nil {
		return example{}, err
	}
	size := frame.Rect.Size()
	if frame.Rect.Empty() {
		return example{}, errors.New("the photo has no pixels; remove it")
	}
	number := func(name string) int {
		return slices.IndexFunc(t.model.Categories, func(c model.Category) bool { return c.Name == name })
	}
	e := example{size: size, picture: pyramid.Resized(frame, pyramid.Grid(size, t.model.Size).Mul(pyramid.Step))}
	for _, name := range labelsOf(photo) {
		e.labels = append(e.labels, number(name))
	}
	for _, box := range photo.Boxes {
		if inside := box.Rect.Intersect(image.Rectangle{Max: size}); !inside.Empty() {
			e.marks = append(e.marks, mark{category: number(box.Category), box: geom.FromRect(inside, size), difficult: box.Difficult})
		}
	}
	return e, nil
}

// spread picks up to most of the numbers below n, evenly.
func spread(n, most int) []int {
	picked := make([]int, min(n, most))
	for i := range picked {
		picked[i] = i * n / len(picked)
	}
	return picked
}
