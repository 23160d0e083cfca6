package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"seelatch/internal/atomicfile"
)

// format is the version of every JSON file here.
const format = 1

// ErrDamaged marks a file that makes no sense.
var ErrDamaged = errors.New("the file is damaged")

// versioned starts every JSON file.
type versioned struct {
	Format int `json:"format"`
}

// load reads a JSON file. If there is none, it leaves the value as it is.
func load(path string, into any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var head versioned
	err = json.Unmarshal(data, &head)
	switch {
	case head.Format > format:
		return fmt.Errorf("%s has format %d, and this version reads up to %d: upgrade Seelatch, or move the file away", path, head.Format, format)
	case err != nil || head.Format < 1 || json.Unmarshal(data, into) != nil:
		return fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	return nil
}

// setAside keeps a damaged file from being overwritten.
func setAside(disk Disk, path string) error { return disk.Rename(path, path+".damaged") }

func save(disk Disk, path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Replace(disk, path, path+".new", append(data, '\n'))
}
