package learn

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"seelatch/engine/internal/pyramid"
	"seelatch/engine/learn/internal/classify"
	"seelatch/engine/learn/internal/localize"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// judge puts one category's held-out result into words.
type judge struct {
	*result
	params   *params.Params
	photos   []Photo
	category int
	outcome  *Outcome
	alarms   []int // photos
}

// verdict names the first cause that applies. Causes in the photos come before their symptoms.
func (j judge) verdict() string {
	o := j.outcome
	// With a crop, a photo may show the category only outside it.
	misses := 10*(o.Objects-o.FoundObjects) > o.Objects || j.model.Crop == nil && 10*(o.Photos-o.Found) > o.Photos
	alarms, extras := 20*o.FalseAlarms > o.Others, 10*o.FalseBoxes > o.Objects
	switch {
	case j.learnedTheRoom():
		return "may have learned the room: add background photos from this camera"
	case (misses || alarms) && j.lookAlikes[j.category] && !j.small():
		return "also in the background photos: take them without it"
	case (misses || alarms || extras) && j.small() && j.largerSize() > 0:
		return fmt.Sprintf("too small: train with --size %d", j.largerSize())
	case (misses || alarms || extras) && j.small() && j.set.Size == model.MaxSize:
		return "too small: move the camera closer, or train with --crop"
	case (misses || alarms || extras) && j.small():
		return "too small: move the camera closer, or use larger photos"
	case (misses || alarms || extras) && j.guessed():
		return "unreliable: draw boxes on five photos"
	case misses && alarms:
		return "unreliable: add photos, or move the camera closer"
	case misses:
		return "often missed: add more photos of it"
	case alarms:
		return "false alarms: add more background photos"
	case extras:
		return "extra boxes: check the taught ones with seelatch review"
	case j.guessed() || j.mostlyUnknown():
		return "boxes unchecked: look at them with seelatch review"
	case o.Photos < 2*samples.Folds:
		return "too few photos to tell: add more photos of it"
	}
	return "good"
}

func (j judge) warnings() (warnings []string) {
	name := j.outcome.Category
	add := func(applies bool, format string, values ...any) {
		if applies {
			warnings = append(warnings, fmt.Sprintf(format, values...))
		}
	}
	add(j.learnedTheRoom(), "The photos of %q come from a fixed camera, and no background photo shows its scene, so the pack may fire on the empty scene. "+
		"Add background photos from the same camera.", name)
	add(j.small(), "%q is often only about %.0f px across at the working size, and things under %.0f px are easily missed. %s.",
		name, classify.LowerQuartile(j.own(), j.category), j.smallestSide(), j.sizeAdvice())
	add(j.guessed() && j.model.Paper == nil, "Training could not tell well where %q is in its photos, so its boxes may be off. "+
		"Draw boxes on five of them, or take them from a fixed camera with background photos of the same scene.", name)
	add(j.mostlyUnknown(), "Much of what changes in the photos of %q could not be parted into single objects. "+
		"Box one or two of them with seelatch review, and say that there are others.", name)
	add(j.lookAlikes[j.category], "Something that looks just like %q stands in the empty scene, and is taught as background. "+
		"If it is one, take background photos without it, or leave it out with --crop.", name)
	suspects := j.firingBackgrounds()
	add(j.scene.Fixed && len(suspects) > 0, "%q seems to be in %d of the background photos, such as %s. If it is, move them out: they teach that it does not count.",
		name, len(suspects), strings.Join(suspects[:min(len(suspects), 3)], ", "))
	return warnings
}

// own is the user's photos alone.
func (j judge) own() samples.Set {
	set := j.set
	set.Photos = set.Photos[:len(j.photos)]
	return set
}

// learnedTheRoom is true if the scene alone tells the category's photos from the rest, and nothing shows what in it is not the category.
func (j judge) learnedTheRoom() bool {
	return !j.scene.Fixed && slices.Contains(j.scene.Foreign, j.category) && len(j.own().Given(j.category)) == 0
}

func (j judge) smallestSide() float64 {
	return math.Sqrt(float64(j.params.Windows.SmallestArea)) * pyramid.Step
}

// small is true if a quarter of the boxes are smaller than any window.
func (j judge) small() bool {
	side := classify.LowerQuartile(j.own(), j.category)
	return side > 0 && side < j.smallestSide()
}

// largerSize is a working size that would help, or 0 if the photos have no more detail.
func (j judge) largerSize() int {
	if size := classify.WorkingSize(&j.params.Size, j.own()); size > j.set.Size {
		return size
	}
	return 0
}

func (j judge) sizeAdvice() string {
	switch {
	case j.largerSize() > 0:
		return fmt.Sprintf("Train with --size %d, which is slower, or without --size", j.largerSize())
	case classify.LargestSize(&j.params.Size, j.own()) == model.MaxSize:
		return "Move the camera closer, or train with --crop"
	}
	return "The photos have no more detail, so move the camera closer or raise its resolution"
}

// guessed is true if the boxes that training chose by relevance are often guesses.
func (j judge) guessed() bool {
	set := j.own()
	if len(set.Given(j.category)) > 0 || j.sources[j.category] != localize.FromRelevance {
		return false
	}
	var certainty, count float32
	for _, photo := range set.Photos {
		for _, a := range photo.Annotations {
			if a.Category == j.category {
				certainty, count = certainty+a.Certainty, count+1
			}
		}
	}
	// Certainty only compares the boxes within a photo, so it is high even where the labels mean nothing.
	auc := set.AUC(j.category, samples.Spread(len(set.Photos), len(set.Photos)), func(i int) float32 {
		return float32(j.model.Categories[j.category].InFrame.LogOdds(j.evidence[i].Frame[j.category]))
	})
	// With few photos, chance alone reaches further: this is the standard error of the Mann-Whitney statistic.
	with, without := float64(j.outcome.Photos), float64(max(j.outcome.Others, 1))
	chance := 0.5 + 3*math.Sqrt((with+without+1)/(12*with*without))
	return certainty < j.params.Relevance.MinCertainty*count || auc < max(j.params.Relevance.MinHeldOutAUC, min(chance, 0.95))
}

// mostlyUnknown is true if the foreground that holds no box is larger than the boxes.
func (j judge) mostlyUnknown() bool {
	var boxed, unknown float32
	for _, i := range j.own().Showing(j.category) {
		photo := &j.set.Photos[i]
		for _, a := range photo.Annotations {
			boxed += a.Box.Area()
		}
		for _, u := range photo.Unknown {
			if !slices.ContainsFunc(photo.Annotations, func(a samples.Annotation) bool { return a.Box.Intersect(u).Area() > a.Box.Area()/2 }) {
				unknown += u.Area()
			}
		}
	}
	return unknown > boxed
}

func (j judge) firingBackgrounds() (names []string) {
	for _, i := range j.alarms {
		if i < len(j.photos) && len(j.set.Photos[i].Labels) == 0 {
			names = append(names, fmt.Sprintf("%q", j.photos[i].Name))
		}
	}
	return names
}
