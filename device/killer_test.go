package device

import (
	"os"
	"strconv"

	"seelatch/device/internal/store"
)

// killAtStep makes a daemon kill itself just before that operation on the disk, or in the middle of a write.
const killAtStep = "SEELATCHD_TEST_KILL_AT_STEP"

type killer struct {
	store.OS
	left *int
}

func testDisk() store.Disk {
	if step, err := strconv.Atoi(os.Getenv(killAtStep)); err == nil {
		return killer{left: &step}
	}
	return store.OS{}
}

func (k killer) step() {
	*k.left--
	if *k.left < 0 {
		self, _ := os.FindProcess(os.Getpid()) // if either fails, the test times out
		_ = self.Kill()
		select {}
	}
}

func (k killer) Rename(from, to string) error { k.step(); return k.OS.Rename(from, to) }
func (k killer) Remove(path string) error     { k.step(); return k.OS.Remove(path) }
func (k killer) SyncDir(path string) error    { k.step(); return k.OS.SyncDir(path) }

func (k killer) Create(path string) (store.File, error) {
	k.step()
	file, err := k.OS.Create(path)
	return killerFile{file, k}, err
}

type killerFile struct {
	store.File
	killer killer
}

func (f killerFile) Sync() error { f.killer.step(); return f.File.Sync() }

func (f killerFile) Write(data []byte) (int, error) {
	first, _ := f.File.Write(data[:len(data)/2]) // the second half would fail too
	f.killer.step()
	rest, err := f.File.Write(data[first:])
	return first + rest, err
}
