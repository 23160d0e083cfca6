package store

import (
	"path/filepath"

	"seelatch/internal/wire"
)

const (
	taughtFile = "taught.json"
	notesDir   = "notes"
)

type storedTaught struct {
	versioned
	Photos map[string][]wire.Box `json:"photos"`
}

// LoadTaught returns the boxes of the last learning on the device, by the photo's name. They are only for show, so
// any fault gives none.
func LoadTaught(dir string) map[string][]wire.Box {
	var stored storedTaught
	if load(filepath.Join(dir, taughtFile), &stored) != nil || stored.Photos == nil {
		return map[string][]wire.Box{}
	}
	return stored.Photos
}

// SaveTaught replaces them.
func SaveTaught(disk Disk, dir string, boxes map[string][]wire.Box) error {
	return save(disk, filepath.Join(dir, taughtFile), storedTaught{versioned{format}, boxes})
}

// PackNote is what is known of a pack's training, which its file does not hold.
type PackNote struct {
	versioned
	Verdicts []wire.Verdict `json:"verdicts"`
	Photos   []string       `json:"photos,omitempty"` // the names of all that the device had then
}

func notePath(dir, digest string) string { return filepath.Join(dir, notesDir, digest+".json") }

// LoadPackNote is empty if there is none to read. A pack runs as well without.
func LoadPackNote(dir, digest string) (note PackNote) {
	if load(notePath(dir, digest), &note) != nil {
		return PackNote{}
	}
	return note
}

// SavePackNote stores the note of a pushed pack. It goes when the pack does.
func SavePackNote(disk Disk, dir, digest string, note PackNote) error {
	note.Format = format
	return save(disk, notePath(dir, digest), note)
}
