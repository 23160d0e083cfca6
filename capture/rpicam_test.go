//go:build unix

package capture_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"seelatch/capture"
	"seelatch/capture/capturetest"
)

// standIn puts a script on the path, and returns the folder that it runs in.
func standIn(t *testing.T, name, script string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\ncd \"${0%/*}\"\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return dir
}

func contents(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(data))
}

func TestRpicamRowPadding(t *testing.T) {
	for board, align := range map[string]int{"raspberrypi,4-model-b\x00brcm,bcm2711\x00": 64, "raspberrypi,5-model-b\x00brcm,bcm2712\x00": 128} {
		dir := standIn(t, "rpicam-vid", `echo "$@" >arguments; cat frame frame; echo "ERROR: the cable is loose" >&2; exit 3`)
		capture.WriteFile(t, filepath.Join(dir, "frame"), capturetest.Encode(capture.Quarters(160, 120), capture.YUV420, capture.Full, align).Data)
		opt := capture.Options{Width: 160, Height: 120, FPS: 7.5, Timeout: time.Minute, Controls: map[string]string{"ev": "-1", "lens_position": "2"}}
		source, err := capture.OpenRpicam(t.Context(), "rpicam:1", opt, capture.RpicamRowAlignment(capture.WriteFile(t, filepath.Join(dir, "compatible"), []byte(board))))
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			capture.WantQuarters(t, decoded(t, next(t, source)), 160, 120, red, green, blue, black)
		}
		wantError(t, source.Read(new(capture.Packet)), "exit status 3", "the cable is loose")
		source.Close()
		const want = "-t 0 -n --codec yuv420 --width 160 --height 120 --framerate 7.5 --flush -o - --camera 1 --ev=-1 --lens-position=2"
		if got := contents(t, dir, "arguments"); got != want {
			t.Errorf("the arguments were %q", got)
		}
	}
}

func TestASilentRpicamIsEnded(t *testing.T) {
	dir := standIn(t, "libcamera-vid", `echo $$ >pid; head -c 460800 /dev/zero; exec sleep 600`)
	source := opened(t, "rpicam", capture.Options{Timeout: time.Second})
	next(t, source)
	wantError(t, source.Read(new(capture.Packet)), "rpicam: no frame for 1s")
	source.Close()
	if pid, _ := strconv.Atoi(contents(t, dir, "pid")); syscall.Kill(pid, 0) == nil {
		t.Error("the program is still there")
	}
}

func TestRpicamRefusals(t *testing.T) {
	standIn(t, "something-else", "")
	_, err := capture.Open(t.Context(), "rpicam", capture.Options{})
	wantError(t, err, "apt install rpicam-apps-lite")
	_, err = capture.Open(t.Context(), "rpicam", capture.Options{Controls: map[string]string{"output": "file"}})
	wantError(t, err, `no control "output"`)
}

func TestCameraModulesAreListed(t *testing.T) {
	standIn(t, "rpicam-vid", `printf 'Available cameras\n-----\n0 : imx219 [3280x2464 10-bit RGGB] (/base/a)\n    Modes: 640x480\n\n1 : imx708 [4608x2592] (/base/b)\n'`)
	var got []string
	for _, camera := range capture.Cameras(t.Context()) {
		if strings.HasPrefix(camera.Source, "rpicam") {
			got = append(got, camera.Source+" "+camera.Name)
		}
	}
	if !slices.Equal(got, []string{"rpicam:0 imx219", "rpicam:1 imx708"}) {
		t.Errorf("got %q", got)
	}
}
