package store

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"seelatch/internal/atomicfile"
	"seelatch/internal/wire"
)

const (
	packsFile = "packs.json"
	packsDir  = "packs"
)

var packName = regexp.MustCompile(`^[0-9a-f]{64}\.pack$`)

// Packs says which pushed pack runs. Packs go by their digests, and "" stands for the one that the config names.
// A pack is stored whole before this names it, so replacing this one file is what swaps them.
type Packs struct {
	versioned
	Current  string `json:"current"`
	Previous string `json:"previous"`
	// Over is the digest of the config's pack at the time of the push, or "" if there was none.
	Over string `json:"over"`
	// Sequence is that of the last rollout that was taken.
	Sequence int64 `json:"sequence"`
}

// Given returns the state for a config whose pack has a digest. If that pack has changed since the push, it is the
// owner's later choice, and runs.
func (p Packs) Given(configured string) Packs {
	if configured != p.Over && configured != "" {
		p.Current, p.Previous = "", p.Current
	}
	p.Over = configured
	return p
}

// LoadPacks reads the state in a folder. With none there, nothing has been pushed.
func LoadPacks(dir string) (Packs, error) {
	var packs Packs
	path := filepath.Join(dir, packsFile)
	if err := load(path, &packs); err != nil {
		return Packs{}, err
	}
	for _, digest := range []string{packs.Current, packs.Previous} {
		if digest != "" && !packName.MatchString(digest+".pack") {
			return Packs{}, fmt.Errorf("%s: %w", path, ErrDamaged)
		}
	}
	return packs, nil
}

// SavePacks replaces the state in a folder.
func SavePacks(disk Disk, dir string, packs Packs) error {
	packs.Format = format
	return save(disk, filepath.Join(dir, packsFile), packs)
}

// PackPath is where a pushed pack is kept.
func PackPath(dir, digest string) string { return filepath.Join(dir, packsDir, digest+".pack") }

// AddPack stores a pack, and returns its digest.
func AddPack(disk Disk, dir string, data []byte) (string, error) {
	digest := wire.Digest(data)
	return digest, atomicfile.Replace(disk, PackPath(dir, digest), filepath.Join(dir, packsDir, ".pack.new"), data)
}

// TidyPacks deletes the packs that the stored state does not name. Any that it fails to delete go the next time.
func TidyPacks(disk Disk, dir string) {
	packs, err := LoadPacks(dir)
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(filepath.Join(dir, packsDir))
	for _, entry := range entries {
		if name := entry.Name(); packName.MatchString(name) && name != packs.Current+".pack" && name != packs.Previous+".pack" {
			if note := notePath(dir, strings.TrimSuffix(name, ".pack")); exists(note) {
				_ = disk.Remove(note)
			}
			_ = disk.Remove(filepath.Join(dir, packsDir, name))
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !os.IsNotExist(err)
}
