//go:build soak && linux

package device

import (
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"seelatch/capture"
	"seelatch/capture/capturetest"
	"seelatch/device/internal/packs"
	"seelatch/device/internal/pin"
	"seelatch/engine"
)

var soakFrames = flag.Int64("frames", 500_000, "how many frames the soak test looks at")

const soakConfig = `
[camera]
timeout = "500ms"
[tracking]
linger = "20ms"
[snapshots]
max_bytes = 200_000
[[zone]]
name = "left"
points = [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]
[[line]]
name = "middle"
points = [[0.5, 0], [0.5, 1]]
[[output]]
pin = 17
[[rule]]
when = "target"
pin = 17
max_on = "150ms"
[[rule]]
when = "target"
line = "middle"
pin = 17
pulse = "20ms"
`

// faultyCamera serves a passing target, with corrupt frames, changes of size, stalls and dropped connections.
func faultyCamera(t *testing.T) string {
	t.Helper()
	var sizes [2][][]byte
	for i, size := range []image.Point{{160, 120}, {192, 144}} {
		side := size.Y / 2
		for step := range 20 {
			box := image.Rect(0, side/2, side, side/2+side).Add(image.Pt((size.X-side)*step/19, 0))
			sizes[i] = append(sizes[i], capturetest.Encode(backdrop(size, 1, box), capture.MJPEG, "", 1).Data)
		}
		for empty := capturetest.Encode(backdrop(size, 1), capture.MJPEG, "", 1).Data; len(sizes[i]) < 200; {
			sizes[i] = append(sizes[i], empty)
		}
	}
	var connections atomic.Uint64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		random := rand.New(rand.NewPCG(1, connections.Add(1)))
		if random.IntN(5) == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
		for n := range 500 + random.IntN(3000) {
			frame := sizes[n/1000%2][n%200]
			if random.IntN(100) == 0 {
				frame = frame[:len(frame)-100]
			}
			if _, err := fmt.Fprintf(w, "--frame\r\n\r\n%s\r\n", frame); err != nil {
				return
			}
		}
		if random.IntN(3) == 0 {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// tally counts lines by their type, and keeps nothing else.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) Write(line []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[strings.Clone(strings.SplitN(string(line), `"`, 5)[3])]++
	return len(line), nil
}

type usage struct{ heapKB, residentKB, goroutines, descriptors int }

// lowestUsage takes the least of several readings, since a reload or a reconnection may be under way in any one.
func lowestUsage(t *testing.T) usage {
	t.Helper()
	lowest := usage{1 << 30, 1 << 30, 1 << 30, 1 << 30}
	for range 10 {
		debug.FreeOSMemory()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		descriptors, err := os.ReadDir("/proc/self/fd")
		must(t, err)
		statm, err := os.ReadFile("/proc/self/statm")
		must(t, err)
		var size, resident int
		_, err = fmt.Sscan(string(statm), &size, &resident)
		must(t, err)
		lowest = usage{
			min(lowest.heapKB, int(memory.HeapAlloc>>10)), min(lowest.residentKB, resident*os.Getpagesize()>>10),
			min(lowest.goroutines, runtime.NumGoroutine()), min(lowest.descriptors, len(descriptors)),
		}
		time.Sleep(100 * time.Millisecond)
	}
	return lowest
}

func TestSoak(t *testing.T) {
	r, dir, lines := newRig(t), t.TempDir(), &tally{counts: map[string]int{}}
	r.stdout, r.host.board, r.cameras.Open = lines, pin.DryRun{}, capture.Open
	r.load = func(path string, opt engine.Options) (*packs.Model, error) {
		loaded, err := packs.Load(path, opt)
		if err != nil {
			return nil, err
		}
		detect := loaded.Detect
		loaded.Detect = func(frame *image.YCbCr) engine.Result { r.detected.Add(1); return detect(frame) }
		return loaded, nil
	}
	config := writeFile(t, filepath.Join(dir, "soak.toml"), soakConfig)
	args := []string{"--config", config, "--pack", savePack(t, dir), "--source", faultyCamera(t), "--state-dir", dir, "--emit=frames", anyPort}
	go func() { r.exit <- r.main("soak", args) }()

	var first usage
	page := apiOf(t, &r.log)
	const rounds, reloadsEach = 10, 50
	for step := range int64(rounds * reloadsEach) {
		eventually(t, "more frames", func() bool { return r.detected.Load() >= *soakFrames*(step+1)/(rounds*reloadsEach) })
		writeFile(t, config, soakConfig+[]string{"", "cooldown = '1ms'", "a mistake"}[step%3])
		r.signal <- syscall.SIGHUP
		page.want(http.StatusOK, "GET /metrics", "")
		if frame, err := page.open("GET /api/v1/frame.jpg", ""); err == nil { // given up unread, or refused in an outage
			must(t, frame.Body.Close())
		}
		if (step+1)%reloadsEach != 0 {
			continue
		}
		now := lowestUsage(t)
		t.Logf("%7d frames: %+v", r.detected.Load(), now)
		if first == (usage{}) {
			first = now
		}
		// A connection, both its ends, is a few goroutines and two descriptors.
		if now.heapKB > first.heapKB+1024 || now.residentKB > first.residentKB+4096 || now.goroutines > first.goroutines+4 || now.descriptors > first.descriptors+2 {
			t.Errorf("usage has grown from %+v", first)
		}
	}
	r.stop()
	t.Logf("events: %v", lines.counts)
	for _, kind := range []string{"enter", "leave", "zone", "cross", "pin", "camera", "reload", "snapshot"} {
		if lines.counts[kind] < rounds {
			t.Errorf("too few %s events for this to prove anything", kind)
		}
	}
}
