package store

import (
	"cmp"
	"path/filepath"
	"slices"
)

const countsFile = "counts.json"

// Counter names a total: of a category's arrivals in view, in a zone, or of its crossings of a line in a direction.
type Counter struct {
	Category  string `json:"category"`
	Zone      string `json:"zone,omitempty"`
	Line      string `json:"line,omitempty"`
	Direction string `json:"direction,omitempty"`
}

// Compare puts counters in order: those of the whole view, then of zones, then of lines.
func (c Counter) Compare(other Counter) int {
	return cmp.Or(cmp.Compare(c.Line, other.Line), cmp.Compare(c.Zone, other.Zone), cmp.Compare(c.Category, other.Category), cmp.Compare(c.Direction, other.Direction))
}

// Counts are the totals so far.
type Counts map[Counter]int64

type storedCounts struct {
	versioned
	Counts []storedCount `json:"counts"`
}

type storedCount struct {
	Counter
	Total int64 `json:"total"`
}

// LoadCounts reads the counts in a folder. With none there, they are all 0.
func LoadCounts(dir string) (Counts, error) {
	var stored storedCounts
	if err := load(filepath.Join(dir, countsFile), &stored); err != nil {
		return nil, err
	}
	counts := Counts{}
	for _, count := range stored.Counts {
		counts[count.Counter] = count.Total
	}
	return counts, nil
}

// SetCountsAside renames a damaged counts file, so that new counts do not overwrite what may yet be read from it.
func SetCountsAside(disk Disk, dir string) error {
	return setAside(disk, filepath.Join(dir, countsFile))
}

// SaveCounts replaces the counts in a folder.
func SaveCounts(disk Disk, dir string, counts Counts) error {
	stored := storedCounts{versioned: versioned{format}}
	for counter, total := range counts {
		stored.Counts = append(stored.Counts, storedCount{counter, total})
	}
	slices.SortFunc(stored.Counts, func(a, b storedCount) int {
		return a.Compare(b.Counter)
	})
	return save(disk, filepath.Join(dir, countsFile), stored)
}
