// Package store keeps what the daemon writes to disk: counts, snapshots, taught photos and their boxes, pushed packs,
// the page's rules, arrivals, whether it is armed, and the list of its pins.
package store

import (
	"os"
	"path/filepath"

	"seelatch/internal/atomicfile"
)

// Disk is every operation that changes what is stored, so that tests can fail each in turn.
type Disk = atomicfile.Disk

// File is a file being written.
type File = atomicfile.File

// OS is the real disk.
type OS struct{ atomicfile.OS }

// Create makes or empties a file, and makes its folder.
func (o OS) Create(path string) (File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return nil, err
	}
	return o.OS.Create(path)
}
