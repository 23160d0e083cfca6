package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"seelatch/device/internal/pin"
)

const (
	pinsFile   = "pins.json"
	pinsFormat = 1
)

type storedPins struct {
	Format  int          `json:"format"`
	Outputs []pin.Output `json:"outputs"`
}

// SavePins notes the outputs that a daemon holds. Its config may be edited or broken by the time they need restoring.
func SavePins(disk Disk, dir string, outputs []pin.Output) error {
	data, err := json.Marshal(storedPins{pinsFormat, outputs})
	if err != nil {
		return err
	}
	path := filepath.Join(dir, pinsFile)
	return replace(disk, path, path+".new", data)
}

// LoadPins reads that note.
func LoadPins(dir string) ([]pin.Output, error) {
	path := filepath.Join(dir, pinsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var stored storedPins
	if err := json.Unmarshal(data, &stored); err != nil || stored.Format != pinsFormat {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	return stored.Outputs, nil
}
