package report

import (
	"fmt"

	"seelatch/tools/internal/eval"
)

// enoughPhotos is the number below which held-out counts say little.
const enoughPhotos = 15

// findings are all that a category's verdict and advice rest on.
type findings struct {
	eval.Category
	training           bool
	covered            coverTrial
	takenFor           tally // the category that most often outscores it in its own photos
	alarmsOn           tally // the category whose photos have most of its false alarms
	alarmsOnBackground int
}

// tally is some photos that have to do with another category.
type tally struct {
	category string
	photos   int
}

// verdict is a few words, and how they are coloured: good, poor or bad.
type verdict struct{ Words, Grade string }

func (f findings) restsOnSurroundings() bool {
	return f.covered.found >= 2 && 2*f.covered.found >= f.covered.tried
}

func (f findings) verdict() verdict {
	switch {
	case f.Missed() && f.Alarming():
		return verdict{"unreliable", "bad"}
	case f.restsOnSurroundings():
		return verdict{"finds its surroundings", "bad"}
	case f.Missed():
		return verdict{"often missed", "poor"}
	case f.Alarming():
		return verdict{"false alarms", "poor"}
	case f.Photos == 0 || f.Others == 0:
		return verdict{"not fully tested", "poor"}
	}
	return verdict{"good", "good"}
}

// advice is whole sentences, the most pressing first.
func (f findings) advice() (advice []string) {
	say := func(when bool, format string, values ...any) {
		if when {
			advice = append(advice, fmt.Sprintf(format, values...))
		}
	}
	say(f.restsOnSurroundings(), "With its box painted over, it is still found elsewhere in %d of %d photos. Unless more of it lies outside the box, "+
		"the evidence is the surroundings, not the thing: add background photos of the same places without it.", f.covered.found, f.covered.tried)
	say(f.Missed(), "It is missed in %d of its %d photos. Teach it with more photos like its worst misses, or move the camera closer.", f.Photos-f.Found, f.Photos)
	say(f.takenFor.photos > 1 && f.takenFor.photos*10 > f.Photos, "It is taken for “%s” in %s. Add photos of both that show how they differ.",
		f.takenFor.category, some(f.takenFor.photos))
	say(f.Alarming() && f.alarmsOnBackground > 0, "It is found in %s of the background. Add background photos like its worst false alarms.",
		some(f.alarmsOnBackground))
	say(f.Alarming() && f.alarmsOn.photos > 0, "It is found in %s of “%s”. If it is there too, label it. If not, add more photos like those.",
		some(f.alarmsOn.photos), f.alarmsOn.category)
	say(f.training && f.Photos < enoughPhotos, "It was taught with only %s. Take about 30.", some(f.Photos))
	say(f.Photos == 0, "No photo shows it, so misses cannot be counted. Add some.")
	say(f.Others == 0, "Every photo shows it, so false alarms cannot be counted. Add background photos.")
	say(len(advice) == 0 && f.training, "Try it on photos of another day, with seelatch eval.")
	say(len(advice) == 0, "Nothing to mend.")
	return advice
}

func some(photos int) string {
	if photos == 1 {
		return "1 photo"
	}
	return fmt.Sprintf("%d photos", photos)
}
