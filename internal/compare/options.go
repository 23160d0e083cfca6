package compare

import (
	"slices"

	"seelatch/engine/learn"
	"seelatch/modelpack"
)

// OptionsOf returns the options that a pack was taught with, as far as the pack shows them.
func OptionsOf(info modelpack.Info) learn.Options {
	opt := learn.Options{Preset: learn.Default, Size: info.Size, Hierarchy: slices.Contains(info.Terms, "hierarchy")}
	opt.AnyAngle, opt.Exact = info.AnyAngle, info.Exact
	if info.Crop != nil {
		opt.Crop = *info.Crop
	}
	switch {
	case info.Sampling == "harris":
		opt.Preset = learn.Paper
	case slices.Contains(info.Terms, "compositions"):
		opt.Preset = learn.Accurate
	}
	return opt
}
