package calibrate

import (
	"testing"

	"seelatch/internal/params"
)

func TestThresholds(t *testing.T) {
	for name, c := range map[string]struct {
		shown, others []float64
		low, high     float32
	}{
		"a little above the middle of a gap": {[]float64{4, 4}, []float64{-4, -4}, 0.52, 0.6},
		"a gap that lies high":               {[]float64{5, 6}, []float64{-1, -2}, 0.85, 0.92},
		"no others":                          {[]float64{1}, nil, 0.5, 0.5},
		"never under a tenth":                {[]float64{-3}, []float64{-9}, 0.1, 0.1},
	} {
		if got := chooseThreshold(new(params.Default().Calibration), c.shown, c.others); got < c.low || got > c.high {
			t.Errorf("%s: got %v, want %v to %v", name, got, c.low, c.high)
		}
	}
}
