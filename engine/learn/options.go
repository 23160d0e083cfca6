package learn

import (
	"errors"
	"fmt"

	"seelatch/internal/model"
	"seelatch/internal/params"
)

// Options tune training. The zero value is the default.
type Options struct {
	// Preset chooses the method. "" is Default.
	Preset Preset
	// Size is the long side, in pixels, that photos and frames are scaled to. 0 means 320.
	Size int
	// Seed varies the random draws. The same photos and seed give the same pack on one machine.
	Seed uint64
	// Hierarchy also learns a hierarchy of parts, which helps to find objects that have no box and to verify detections.
	// It suits rigid things that are seen from one side, and makes training and detection slower.
	Hierarchy bool
	// Progress, if set, is told how far each step has come. Calls never overlap.
	Progress func(step string, done, total int)
	// Override is for this module's experiments. Its type is internal, so other programs leave it nil.
	Override params.Override
}

// Preset names a method.
type Preset string

// The presets.
const (
	// Default is the fastest.
	Default Preset = "default"
	// Accurate has twice the words, verifies more boxes, and also weighs the relevant compositions in each box, and pairs of them.
	Accurate Preset = "accurate"
	// Paper is Ommer and Buhmann's own method, for study and comparison. It ignores the photos' boxes.
	Paper Preset = "paper"
)

// params checks the options, and returns the tunables of their preset.
func (o Options) params() (params.Params, error) {
	p := params.Default()
	switch o.Preset {
	case "", Default, Paper:
	case Accurate:
		p = params.Accurate()
	default:
		return p, fmt.Errorf("there is no preset named %q", o.Preset)
	}
	if o.Hierarchy && o.Preset == Paper {
		return p, errors.New("the paper preset has no use for a hierarchy; leave one of them out")
	}
	if o.Size != 0 && (o.Size < model.MinSize || o.Size > model.MaxSize) {
		return p, fmt.Errorf("the working size must be from %d to %d pixels, not %d", model.MinSize, model.MaxSize, o.Size)
	}
	if o.Override != nil {
		o.Override(&p)
	}
	return p, nil
}
