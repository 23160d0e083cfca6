package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const (
	countsFile   = "counts.json"
	countsFormat = 1
)

// Counter names a total: of a category's arrivals in view, in a zone, or of its crossings of a line in a direction.
type Counter struct {
	Category  string `json:"category"`
	Zone      string `json:"zone,omitempty"`
	Line      string `json:"line,omitempty"`
	Direction string `json:"direction,omitempty"`
}

// Counts are the totals so far.
type Counts map[Counter]int64

type storedCounts struct {
	Format int           `json:"format"`
	Counts []storedCount `json:"counts"`
}

type storedCount struct {
	Counter
	Total int64 `json:"total"`
}

// ErrDamaged marks a counts file that makes no sense.
var ErrDamaged = errors.New("the file is damaged")

// LoadCounts reads the counts in a folder. With none there, they are all 0.
func LoadCounts(dir string) (Counts, error) {
	path := filepath.Join(dir, countsFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return Counts{}, nil
	} else if err != nil {
		return nil, err
	}
	var stored storedCounts
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Format > countsFormat:
		return nil, fmt.Errorf("%s has format %d, and this version reads up to %d: upgrade Seelatch, or move the file away", path, stored.Format, countsFormat)
	case err != nil || stored.Format < 1:
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	counts := Counts{}
	for _, count := range stored.Counts {
		counts[count.Counter] = count.Total
	}
	return counts, nil
}

// SetCountsAside renames a damaged counts file, so that new counts do not overwrite what may yet be read from it.
func SetCountsAside(disk Disk, dir string) error {
	path := filepath.Join(dir, countsFile)
	return disk.Rename(path, path+".damaged")
}

// SaveCounts replaces the counts in a folder.
func SaveCounts(disk Disk, dir string, counts Counts) error {
	stored := storedCounts{Format: countsFormat}
	for counter, total := range counts {
		stored.Counts = append(stored.Counts, storedCount{counter, total})
	}
	slices.SortFunc(stored.Counts, func(a, b storedCount) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Zone, b.Zone), cmp.Compare(a.Category, b.Category), cmp.Compare(a.Direction, b.Direction))
	})
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, countsFile)
	return replace(disk, path, path+".new", append(data, '\n'))
}
