package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Fault is one mistake in the config or the flags.
type Fault struct {
	Place   string // "FILE:LINE" or a flag
	Message string
}

func (f Fault) String() string {
	if f.Place == "" {
		return f.Message
	}
	return f.Place + ": " + f.Message
}

// Error lists mistakes, one a line.
type Error []Fault

func (e Error) Error() string {
	lines := make([]string, len(e))
	for i, fault := range e {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "\n")
}

func (e Error) orNil() error {
	if len(e) == 0 {
		return nil
	}
	return e
}

// suggest names the nearest right name if one is near, and otherwise all of them.
func suggest(wrong string, right []string) string {
	if len(right) == 0 {
		return "none is defined"
	}
	distance := func(name string) int {
		return levenshtein.ComputeDistance(strings.ToLower(wrong), strings.ToLower(name))
	}
	nearest := slices.MinFunc(right, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) <= max(2, len(nearest)/2) {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	const most = 15
	if len(right) > most {
		return "choose from " + strings.Join(right[:most], ", ") + " and more"
	}
	return "choose from " + strings.Join(right, ", ")
}
