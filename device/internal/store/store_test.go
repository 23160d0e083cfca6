package store

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// failingDisk fails its nth operation. If it crashes, every later one fails too, and what was not synced is lost.
type failingDisk struct {
	countdown int
	crashes   bool
	unsynced  map[string]bool
}

func (d *failingDisk) fails() bool {
	d.countdown--
	return d.countdown == -1 || d.countdown < 0 && d.crashes
}

func (d *failingDisk) do(operation func() error) error {
	if d.fails() {
		return syscall.EIO
	}
	return operation()
}

func (d *failingDisk) Create(path string) (File, error) {
	if d.fails() {
		return nil, syscall.ENOSPC
	}
	file, err := OS{}.Create(path)
	d.unsynced[path] = true
	return failingFile{file, d, path}, err
}

func (d *failingDisk) Rename(from, to string) error {
	return d.do(func() error {
		d.unsynced[to], d.unsynced[from] = d.unsynced[from], false
		return os.Rename(from, to)
	})
}

func (d *failingDisk) Remove(path string) error { return d.do(func() error { return os.Remove(path) }) }
func (d *failingDisk) SyncDir(string) error     { return d.do(func() error { return nil }) }

type failingFile struct {
	File
	disk *failingDisk
	path string
}

func (f failingFile) Write(data []byte) (int, error) {
	if f.disk.fails() {
		n, _ := f.File.Write(data[:len(data)/2])
		return n, syscall.ENOSPC
	}
	return f.File.Write(data)
}

func (f failingFile) Sync() error {
	return f.disk.do(func() error { f.disk.unsynced[f.path] = false; return nil })
}

func (f failingFile) Close() error {
	return errors.Join(f.File.Close(), f.disk.do(func() error { return nil }))
}

// eachFailure runs a write with each of its operations failing in turn, cuts the power, and has the result checked.
func eachFailure(t *testing.T, prepare func(dir string), write func(disk Disk, dir string) error, check func(dir string, written bool)) {
	t.Helper()
	for _, crashes := range []bool{false, true} {
		for n := 0; ; n++ {
			dir, disk := t.TempDir(), &failingDisk{n, crashes, map[string]bool{}}
			prepare(dir)
			err := write(disk, dir)
			for path, lost := range disk.unsynced {
				if lost && crashes {
					_ = os.Truncate(path, 0) // it may be gone
				}
			}
			check(dir, err == nil)
			if failed := disk.countdown < 0; failed != (err != nil) {
				t.Errorf("operation %d failed: %v, but the error is %v", n, failed, err)
			} else if !failed {
				break
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheOldOrTheNewCountsAlwaysLoad(t *testing.T) {
	before := Counts{{Category: "cat"}: 3}
	after := Counts{{Category: "cat"}: 4, {Category: `pièce "A"`, Line: "gate", Direction: "left"}: 1 << 40}
	eachFailure(t,
		func(dir string) { must(t, SaveCounts(OS{}, dir, before)) },
		func(disk Disk, dir string) error { return SaveCounts(disk, dir, after) },
		func(dir string, written bool) {
			got, err := LoadCounts(dir)
			must(t, err)
			if !maps.Equal(got, after) && (written || !maps.Equal(got, before)) {
				t.Errorf("loaded %v", got)
			}
		})
}

func TestTheOldOrTheNewPackAlwaysLoads(t *testing.T) {
	push := func(disk Disk, dir, pack string) error {
		digest, err := AddPack(disk, dir, []byte(pack))
		if err != nil {
			return err
		}
		return SavePacks(disk, dir, Packs{Current: digest})
	}
	eachFailure(t,
		func(dir string) { must(t, push(OS{}, dir, "old")) },
		func(disk Disk, dir string) error { return push(disk, dir, "new") },
		func(dir string, written bool) {
			TidyPacks(OS{}, dir)
			packs, err := LoadPacks(dir)
			must(t, err)
			if got, err := os.ReadFile(PackPath(dir, packs.Current)); string(got) != "new" && (written || string(got) != "old") {
				t.Errorf("loaded %q, %v", got, err)
			}
		})
}

func TestATaughtPhotoIsWholeOrAbsent(t *testing.T) {
	eachFailure(t,
		func(string) {},
		func(disk Disk, dir string) error {
			_, err := NewPhotos(disk, dir, 1000).Add("cat", time.Now(), snapshot)
			return err
		},
		func(dir string, written bool) {
			if photos, shelf, err := NewPhotos(OS{}, dir, 1000).List(); err != nil || int(shelf.Bytes) != len(photos)*len(snapshot) || written && len(photos) != 1 {
				t.Errorf("%v hold %d bytes, %v", photos, shelf.Bytes, err)
			}
		})
}

const albumBytes = 350

var snapshot = bytes.Repeat([]byte("x"), 100)

func add(disk Disk, dir, label string) error {
	album, err := OpenAlbum(disk, dir, albumBytes)
	if err == nil {
		_, err = album.Add(time.Unix(0, 0).UTC(), label, snapshot)
	}
	return err
}

func listing(t *testing.T, dir string) (names []string, total int64) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		must(t, err)
		if albumName.MatchString(entry.Name()) && info.Size() != int64(len(snapshot)) {
			t.Errorf("%s is not whole", entry.Name())
		}
		names, total = append(names, entry.Name()), total+info.Size()
	}
	return names, total
}

func TestTheAlbumDropsOnlyItsOwnOldestFiles(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "mine.jpg"), nil, 0o600))
	for _, label := range []string{"a", "b", "c", "../d e", "écureuil"} {
		must(t, add(OS{}, dir, label))
	}
	const want = "00000003-19700101T000000-c.jpg 00000004-19700101T000000-___d_e.jpg 00000005-19700101T000000-écureuil.jpg mine.jpg"
	if names, _ := listing(t, dir); strings.Join(names, " ") != want {
		t.Errorf("the folder has %v", names)
	}
}

func TestTheAlbumStaysWholeAndUnderItsCap(t *testing.T) {
	eachFailure(t,
		func(dir string) { must(t, errors.Join(add(OS{}, dir, "a"), add(OS{}, dir, "b"), add(OS{}, dir, "c"))) },
		func(disk Disk, dir string) error { return add(disk, dir, "d") },
		func(dir string, _ bool) {
			for range 2 {
				if names, total := listing(t, dir); total > albumBytes {
					t.Errorf("%v hold %d bytes", names, total)
				}
				must(t, add(OS{}, dir, "e"))
			}
		})
}
