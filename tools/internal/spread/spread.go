// Package spread sums up a figure that was measured with several seeds.
package spread

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Values has a figure for each seed.
type Values []float64

// Mean is the mean.
func (v Values) Mean() float64 { return floats.Sum(v) / float64(len(v)) }

// String gives the mean, and the range if there is one.
func (v Values) String() string {
	switch {
	case len(v) == 0:
		return "-"
	case slices.Min(v) == slices.Max(v):
		return fmt.Sprintf("%.1f", v[0])
	}
	return fmt.Sprintf("%.1f (%.1f to %.1f)", v.Mean(), slices.Min(v), slices.Max(v))
}
