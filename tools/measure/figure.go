package main

import (
	"fmt"
	"slices"

	"seelatch/tools/internal/spread"
)

// figure is one line of the table.
type figure struct {
	name, target, measured string
	met                    bool
	// A figure that is a number has these too, and is judged by its mean over seeds.
	values spread.Values
	unit   string
	meets  func(float64) bool
}

func number(name, target string, value float64, unit string, meets func(float64) bool) figure {
	return figure{name, target, fmt.Sprintf("%.2f %s", value, unit), meets(value), spread.Values{value}, unit, meets}
}

// with adds another seed's measurement.
func (f figure) with(other figure) figure {
	if f.meets == nil {
		if f.met && !other.met {
			return other
		}
		return f
	}
	f.values = slices.Concat(f.values, other.values)
	f.measured, f.met = f.values.String()+" "+f.unit, f.meets(f.values.Mean())
	return f
}

func noted(name string, value float64, unit string) figure {
	return number(name, "", value, unit, func(float64) bool { return true })
}

func atMost(name string, value, most float64, unit string) figure {
	return number(name, fmt.Sprint("at most ", most, " ", unit), value, unit, func(v float64) bool { return v <= most })
}

func atLeast(name string, value, least float64, unit string) figure {
	const rounding = 1e-9
	return number(name, fmt.Sprint("at least ", least, " ", unit), value, unit, func(v float64) bool { return v+rounding >= least })
}
