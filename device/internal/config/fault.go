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

// maxFaults is how many mistakes are listed. Checks whose cost grows with their number stop at one more.
const maxFaults = 30

func (e Error) full() bool { return len(e) > maxFaults }

func (e Error) Error() string {
	var lines []string
	for _, fault := range e[:min(len(e), maxFaults)] {
		lines = append(lines, fault.String())
	}
	if e.full() {
		lines = append(lines, "there are more mistakes: mend these first")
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
	wrong = strings.ToLower(wrong[:min(len(wrong), maxKeyBytes)])
	distance := func(name string) int { return levenshtein.ComputeDistance(wrong, strings.ToLower(name)) }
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
