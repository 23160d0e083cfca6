package store

import (
	"maps"
	"path/filepath"
	"slices"
)

const checksFile = "checks.json"

// Verdicts are one check's totals.
type Verdicts struct {
	Passed int64 `json:"passed"`
	Failed int64 `json:"failed"`
}

// CheckTotals has them by the check's name.
type CheckTotals map[string]Verdicts

type storedChecks struct {
	versioned
	Checks []storedCheck `json:"checks"`
}

type storedCheck struct {
	Name string `json:"check"`
	Verdicts
}

// LoadCheckTotals reads the totals in a folder. With none there, they are all 0.
func LoadCheckTotals(dir string) (CheckTotals, error) {
	var stored storedChecks
	if err := load(filepath.Join(dir, checksFile), &stored); err != nil {
		return nil, err
	}
	totals := CheckTotals{}
	for _, check := range stored.Checks {
		totals[check.Name] = check.Verdicts
	}
	return totals, nil
}

// SetCheckTotalsAside renames a damaged file, as SetCountsAside does.
func SetCheckTotalsAside(disk Disk, dir string) error {
	return setAside(disk, filepath.Join(dir, checksFile))
}

// SaveCheckTotals replaces the totals in a folder.
func SaveCheckTotals(disk Disk, dir string, totals CheckTotals) error {
	stored := storedChecks{versioned: versioned{format}}
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		stored.Checks = append(stored.Checks, storedCheck{name, totals[name]})
	}
	return save(disk, filepath.Join(dir, checksFile), stored)
}
