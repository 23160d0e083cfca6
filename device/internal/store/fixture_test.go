package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"seelatch/device/internal/pin"
)

// Every later version must read testdata/format1, so never edit it.
func TestStateOfFormat1Opens(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	counts, err := LoadCounts(dir)
	must(t, err)
	if !maps.Equal(counts, Counts{{"part", "", "", ""}: 9, {"part", "bin", "", ""}: 2, {"part", "", "gate", "right"}: 7}) {
		t.Errorf("the counts are %v", counts)
	}
	if enabled, err := LoadEnabled(dir); enabled || err != nil {
		t.Errorf("enabled is %v, %v", enabled, err)
	}
	pins, err := LoadPins(dir)
	must(t, err)
	if !slices.Equal(pins, []pin.Output{{Name: "GPIO17", ActiveLow: true}, {Name: "gpiochip0:5", SafeActive: true}}) {
		t.Errorf("the pins are %v", pins)
	}
	packs, err := LoadPacks(dir)
	a, b, c := strings.Repeat("a", 64), strings.Repeat("b", 64), strings.Repeat("c", 64)
	must(t, err)
	if packs != (Packs{versioned{1}, a, b, c, 1772356713022}) || PackPath(dir, a) != filepath.Join(dir, "packs", a+".pack") {
		t.Errorf("the packs are %v", packs)
	}
	if _, shelf, err := NewPhotos(OS{}, dir, 1e6).List(); err != nil || shelf.Categories["cat"] != 1 {
		t.Errorf("the photos are %v, %v", shelf, err)
	}
	album, err := OpenAlbum(OS{}, filepath.Join(dir, "snapshots"), 1e6)
	must(t, err)
	if next, err := album.Add(time.Now(), "cat", nil); err != nil || !strings.HasPrefix(filepath.Base(next), "00000043-") {
		t.Errorf("the next snapshot is %s, %v", next, err)
	}
}

func TestNewerAndDamagedFilesAreTold(t *testing.T) {
	for name, load := range map[string]func(dir string) error{
		countsFile: func(dir string) error { _, err := LoadCounts(dir); return err },
		packsFile:  func(dir string) error { _, err := LoadPacks(dir); return err },
		pinsFile:   func(dir string) error { _, err := LoadPins(dir); return err },
		armedFile:  func(dir string) error { _, err := LoadEnabled(dir); return err },
	} {
		with := func(text string) error {
			dir := t.TempDir()
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			return load(dir)
		}
		if err := with(`{"format":2,"counts":"new"}`); err == nil || !strings.Contains(err.Error(), "format 2, and this version reads up to 1") {
			t.Errorf("a newer %s gave %v", name, err)
		}
		for _, damaged := range []string{"", "{}", `{"format":1,"cou`, `{"format":1,"counts":1,"current":"../x","outputs":1,"enabled":1}`} {
			if err := with(damaged); !errors.Is(err, ErrDamaged) {
				t.Errorf("%s with %q gave %v", name, damaged, err)
			}
		}
	}
}
