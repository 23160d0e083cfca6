//go:build unix

package device

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"seelatch/capture"
	"seelatch/capture/capturetest"
	"seelatch/engine/learn"
	"seelatch/modelpack"
)

// These tests run the real program with a real pack.

var (
	cameraSize = image.Pt(320, 240)
	targetBox  = image.Rect(110, 60, 230, 180)
)

var trained = sync.OnceValues(func() (*modelpack.Pack, error) {
	var photos []learn.Photo
	for i := range 30 {
		photo, boxes := learn.Photo{Name: fmt.Sprint(i)}, []image.Rectangle(nil)
		if side := 110 + i%4*7; i%3 > 0 {
			boxes = append(boxes, image.Rect(0, 0, side, side).Add(image.Pt(i*53%180, i*37%100)))
			photo.Labels, photo.Boxes = []string{"target"}, []learn.Box{{Category: "target", Rect: boxes[0]}}
		}
		packet := view(backdrop(cameraSize, 0.8+float64(i)/100, boxes...))
		photo.Load = func() (*image.YCbCr, error) {
			frame := new(image.YCbCr)
			return frame, new(capture.Decoder).Decode(frame, &packet)
		}
		photos = append(photos, photo)
	}
	pack, _, err := learn.Train(context.Background(), photos, learn.Options{Size: 160}) // small, for the emulated machine
	return pack, err
})

func savePack(t *testing.T, dir string) string {
	t.Helper()
	pack, err := trained()
	must(t, err)
	path := filepath.Join(dir, "target.pack")
	must(t, pack.Save(path))
	return path
}

// cameraFrames returns the view without the target, and with it.
func cameraFrames(format capture.Format) (empty, target []byte) {
	return capturetest.Encode(backdrop(cameraSize, 1), format, capture.Limited, 1).Data,
		capturetest.Encode(backdrop(cameraSize, 1, targetBox), format, capture.Limited, 1).Data
}

type child struct {
	*exec.Cmd
	t        *testing.T
	out, log transcript
}

func newChild(t *testing.T, args ...string) *child {
	t.Helper()
	program, err := os.Executable()
	must(t, err)
	c := &child{Cmd: exec.CommandContext(t.Context(), program, args...), t: t}
	c.Env, c.Stdout, c.Stderr = append(os.Environ(), asDaemon+"=1"), &c.out, &c.log
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%v\noutput:\n%.3000s\nlog:\n%s", args, &c.out, &c.log)
		}
	})
	return c
}

func (c *child) waitFor(count int, kind string) {
	c.t.Helper()
	eventually(c.t, fmt.Sprintf("%d %s events", count, kind), func() bool { return len(c.out.events(kind)) >= count })
}

func (c *child) stop() {
	c.t.Helper()
	must(c.t, c.Process.Signal(syscall.SIGTERM))
	must(c.t, c.Wait())
}

// visitFolder has 50 frames, with the target in frames 10 to 19.
func visitFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	empty, target := cameraFrames(capture.MJPEG)
	for frame := range 50 {
		writeFile(t, filepath.Join(dir, fmt.Sprint(frame, ".jpg")), string(map[bool][]byte{false: empty, true: target}[frame/10 == 1]))
	}
	return dir
}

func TestReplayingAFolder(t *testing.T) {
	pack, frames := "--pack="+savePack(t, t.TempDir()), visitFolder(t)
	writeFile(t, filepath.Join(frames, "3.jpg"), "rubbish")
	c := newChild(t, pack, "--source", frames, "--pin", "target=gpio17", "--dry-run", "--emit", "frames")
	must(t, c.Run())
	same(t, "pin", c.out.switches("GPIO17"), "on@12 off@34")
	same(t, "frame lines", len(c.out.events("frame")), 49)
	same(t, "the bad frame is named", strings.Contains(c.log.String(), "3.jpg: not a picture"), true)
	box := c.out.events("enter")[0].Box
	if found := image.Rect(box[0], box[1], box[2], box[3]).Intersect(targetBox).Size(); found.X*found.Y < targetBox.Dx()*targetBox.Dy()/2 {
		t.Errorf("the box is %v", box)
	}

	began, c := time.Now(), newChild(t, pack, "--source", frames, "--fps", "50", "--realtime")
	must(t, c.Run())
	same(t, "a paced replay takes its time", time.Since(began) >= 49*time.Second/50, true)
}

func TestBench(t *testing.T) {
	c := newChild(t, "bench", "--pack", savePack(t, t.TempDir()), "--source", visitFolder(t), "--frames", "60", "--no-reuse")
	must(t, c.Run())
	var result benchResult
	must(t, json.Unmarshal([]byte(c.out.String()), &result))
	if result.Frames != 60 || result.MSPerFrame <= 0 || result.AllocsPerFrame != 0 {
		t.Errorf("got %+v", result)
	}
}

func TestCheck(t *testing.T) {
	dir := t.TempDir()
	config := fmt.Sprintf("pack = %q\n[camera]\nsource = %q\n", filepath.Base(savePack(t, dir)), visitFolder(t))
	c := newChild(t, "check", "--config", writeFile(t, filepath.Join(dir, "good.toml"), config), "--picture", filepath.Join(dir, "view.jpg"))
	must(t, c.Run())
	picture, err := capture.ReadPhoto(filepath.Join(dir, "view.jpg"))
	must(t, err)
	same(t, "the picture's size", picture.Rect.Size(), cameraSize)

	c = newChild(t, "check", "--config", writeFile(t, filepath.Join(dir, "bad.toml"), config+holdOnCat), "--source", "missing", "--dry-run")
	_ = c.Run() // the status is checked next
	same(t, "exit status", c.ProcessState.ExitCode(), exitUsage)
	same(t, "faults", strings.Count(c.out.String(), "FAULT"), 2)
}

// startPiped starts a daemon on raw frames, and returns a function that sends one.
func startPiped(t *testing.T, c *child) (send func(frame []byte)) {
	t.Helper()
	c.Args = append(c.Args, "--source=-", "--format=nv12", "--resolution=320x240", "--dry-run")
	stdin, err := c.StdinPipe()
	must(t, err)
	must(t, c.Start())
	return func(frame []byte) {
		_, err := stdin.Write(frame)
		must(t, err)
	}
}

func TestAClosedStandardOutputEndsNothing(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, errors.Join(err, reader.Close()))
	defer writer.Close()
	c := newChild(t, "--emit=frames", "--pack", savePack(t, t.TempDir()))
	c.Stdout = writer
	send := startPiped(t, c)
	empty, _ := cameraFrames(capture.NV12)
	eventually(t, "the warning", func() bool { send(empty); return strings.Contains(c.log.String(), "broken pipe") })
	must(t, c.Process.Signal(syscall.SIGTSTP))
	for range 10 {
		send(empty)
	}
	c.stop()
}

func TestTheWatchdogIsFedByFramesAlone(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	socket, err := net.ListenPacket("unixgram", "notify")
	must(t, err)
	defer socket.Close()
	heard := func(wait time.Duration) string {
		message := make([]byte, 100)
		must(t, socket.SetReadDeadline(time.Now().Add(wait)))
		n, _, _ := socket.ReadFrom(message) // silence is an answer
		return string(message[:max(0, n)])
	}
	c := newChild(t, "--pack", savePack(t, t.TempDir()))
	c.Env = append(c.Env, "NOTIFY_SOCKET=notify", "WATCHDOG_USEC=100000")
	send := startPiped(t, c)
	same(t, "at the start", heard(30*time.Second), "READY=1")
	same(t, "with no frames", heard(300*time.Millisecond), "")
	empty, _ := cameraFrames(capture.NV12)
	send(empty)
	same(t, "after a frame", heard(30*time.Second), "WATCHDOG=1")
	c.stop()
	same(t, "at the end", heard(30*time.Second), "STOPPING=1")
}

func TestANetworkCameraComesAndGoes(t *testing.T) {
	_, target := cameraFrames(capture.MJPEG)
	var up atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !up.Load() {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
		for ; up.Load() && r.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			fmt.Fprintf(w, "--frame\r\n\r\n%s\r\n--frame\r\n\r\n%s\r\n", target[:len(target)/2], target)
			w.(http.Flusher).Flush()
		}
	}))
	t.Cleanup(server.Close)
	pack := savePack(t, t.TempDir())
	c := newChild(t, "--pack", pack, "--source", server.URL, "--pin=target=17", "--dry-run")
	must(t, c.Start())
	for i := range 3 { // it starts down
		c.waitFor(i+1, "camera")
		up.Store(i%2 == 0)
		c.waitFor(i+1, "pin")
	}
	must(t, c.Process.Signal(syscall.SIGHUP))
	c.waitFor(1, "reload")
	writeFile(t, pack, "half a pack")
	must(t, c.Process.Signal(syscall.SIGHUP))
	c.waitFor(2, "reload")
	same(t, "pin changes before the end", len(c.out.events("pin")), 3)
	c.stop()
	same(t, "the camera", c.out.cameraStates(), "lost ok lost ok")
	same(t, "the last change", c.out.events("pin")[3].Active, false)
	reloads := c.out.events("reload")
	same(t, "only the first reload is taken", reloads[0].OK && !reloads[1].OK, true)
}
