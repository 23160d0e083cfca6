// Package ablation varies the paper preset for experiments. Its settings travel in a context, so
// that they are no part of the public API.
package ablation

import "context"

// Settings are departures from the preset. The zero value is the preset itself.
type Settings struct {
	Words  int
	Scales []int // how often the frame is halved for each
	Grey   bool
	// Separate trains the classifiers of Eq. 16 on single compositions and pairs, as the paper
	// does, where the preset trains them on each photo's sum.
	Separate bool
}

type key struct{}

// With returns a context under which training follows the settings.
func With(ctx context.Context, s Settings) context.Context { return context.WithValue(ctx, key{}, s) }

// From returns the context's settings.
func From(ctx context.Context) Settings {
	s, _ := ctx.Value(key{}).(Settings)
	return s
}
