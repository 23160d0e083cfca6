// Package store keeps what the daemon writes to disk: counts, snapshots, taught photos, pushed packs,
// whether it is armed, and the list of its pins.
package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Disk is every operation that changes what is stored, so that tests can fail each in turn.
type Disk interface {
	Create(path string) (File, error)
	Rename(from, to string) error
	Remove(path string) error
	SyncDir(path string) error
}

// File is a file being written.
type File interface {
	io.WriteCloser
	Sync() error
}

// OS is the real disk.
type OS struct{}

// Create makes or empties a file, and makes its folder.
func (OS) Create(path string) (File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return nil, err
	}
	return os.Create(path)
}

// Rename replaces a file in one step.
func (OS) Rename(from, to string) error { return os.Rename(from, to) }

// Remove deletes a file.
func (OS) Remove(path string) error { return os.Remove(path) }

// SyncDir makes a rename outlast a power cut, on systems that can.
func (OS) SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); err != nil && !errors.Is(err, os.ErrPermission) { // Windows refuses
		return err
	}
	return nil
}

// replace writes a file so that a crash or a full disk leaves either the old content or the new. The temporary
// file has a fixed name, so that crashes do not pile them up.
func replace(disk Disk, path, temporary string, data []byte) error {
	file, err := disk.Create(temporary)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = disk.Rename(temporary, path)
	}
	if err != nil {
		_ = disk.Remove(temporary) // the next attempt reuses it anyway
		return err
	}
	return disk.SyncDir(filepath.Dir(path))
}
