// Package samples holds the training photos, their folds and their augmentation.
package samples

import (
	"image"
	"slices"

	"seelatch/engine/internal/pyramid"
	"seelatch/internal/geom"
)

// Photo is a photo at the working size.
type Photo struct {
	Picture     *image.YCbCr
	Labels      []int // ascending; none for background
	Annotations []Annotation
	Fold        int
	Size        image.Point // of the original
}

// Annotation is one instance of a category.
type Annotation struct {
	Category  int
	Box       geom.Box
	Difficult bool    // neither a positive nor a negative
	Found     bool    // by training, so the photo may hold others
	Certainty float32 // that a found box overlaps the object by more than half
}

// Shows reports whether the photo has a category's label.
func (p *Photo) Shows(category int) bool { return slices.Contains(p.Labels, category) }

// Given reports whether the user boxed the category's instances.
func (p *Photo) Given(category int) bool {
	return slices.ContainsFunc(p.Annotations, func(a Annotation) bool { return a.Category == category && !a.Found })
}

// Unboxed reports whether training has to find the category's instances.
func (p *Photo) Unboxed(category int) bool { return p.Shows(category) && !p.Given(category) }

// Overlap is a box's largest IoU with an instance of the category.
func (p *Photo) Overlap(category int, box geom.Box) (most float32) {
	for _, a := range p.Annotations {
		if a.Category == category {
			most = max(most, a.Box.IoU(box))
		}
	}
	return most
}

// LabelsAt returns the categories of the instances that a box lies on, and whether it nearly lies on any or on a difficult one.
func (p *Photo) LabelsAt(box geom.Box) (labels []int, unclear bool) {
	for _, a := range p.Annotations {
		switch overlap := a.Box.IoU(box); {
		case overlap > 0.55 && !a.Difficult:
			labels = append(labels, a.Category)
		case overlap > 0.4:
			unclear = true
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels), unclear
}

// Grid is the picture's size in compositions.
func (p *Photo) Grid() image.Point { return p.Picture.Rect.Size().Div(pyramid.Step) }
