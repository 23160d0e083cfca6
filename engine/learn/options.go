package learn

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
