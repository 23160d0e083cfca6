package learn

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"seelatch/engine/internal/pyramid"
	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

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

// load reads the photos at a working size, and gives them their folds.
func load(ctx context.Context, j *job.Job, photos []Photo, names []string, size int) (samples.Set, error) {
	set, failures := samples.Set{Names: names, Photos: make([]samples.Photo, len(photos))}, make([]error, len(photos))
	err := j.Each(ctx, "Reading photos", len(photos), func(_, i int) { set.Photos[i], failures[i] = loadPhoto(photos[i], names, size) })
	for i, failure := range failures {
		if failure != nil {
			return set, fmt.Errorf("%s: %w", photos[i].Name, failure)
		}
	}
	if err == nil {
		samples.AssignFolds(set.Photos)
	}
	return set, err
}

func loadPhoto(photo Photo, names []string, workingSize int) (samples.Photo, error) {
	frame, err := photo.Load()
	if err != nil {
		return samples.Photo{}, err
	}
	if frame.Rect.Empty() {
		return samples.Photo{}, errors.New("the photo has no pixels; remove it")
	}
	size := frame.Rect.Size()
	out := samples.Photo{Size: size, Picture: pyramid.Resized(frame, pyramid.Grid(size, workingSize).Mul(pyramid.Step))}
	for _, name := range labelsOf(photo) {
		out.Labels = append(out.Labels, slices.Index(names, name))
	}
	for _, box := range photo.Boxes {
		if inside := box.Rect.Intersect(image.Rectangle{Max: size}); !inside.Empty() {
			out.Annotations = append(out.Annotations, samples.Annotation{
				Category: slices.Index(names, box.Category), Box: geom.FromRect(inside, size), Difficult: box.Difficult,
			})
		}
	}
	return out, nil
}

// withoutBoxes keeps only the labels of any boxes.
func withoutBoxes(photos []Photo) []Photo {
	photos = slices.Clone(photos)
	for i, photo := range photos {
		photos[i].Labels, photos[i].Boxes = labelsOf(photo), nil
	}
	return photos
}
