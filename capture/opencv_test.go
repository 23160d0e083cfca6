//go:build opencv

package capture_test

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"seelatch/capture"
	"seelatch/capture/capturetest"
)

const clipFrames = 12

func writeClip(t *testing.T, name, codec string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	writer, err := gocv.VideoWriterFile(path, codec, 25, 64, 48, true)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	picture, err := gocv.NewMatFromBytes(48, 64, gocv.MatTypeCV8UC3, capturetest.Encode(capture.Quarters(64, 48), capture.BGR, "", 1).Data)
	if err != nil {
		t.Fatal(err)
	}
	defer picture.Close()
	for range clipFrames {
		if err := writer.Write(picture); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func TestAVideoFilePlaysOnItsOwnClock(t *testing.T) {
	path := writeClip(t, "a clip: 1.avi", "FFV1")
	wantWidths(t, opened(t, path, capture.Options{}), slices.Repeat([]int{64}, clipFrames)...)
	looped := opened(t, path, capture.Options{Loop: true})
	for range 25 {
		next(t, looped)
	}
	packet := next(t, looped)
	if capture.WantQuarters(t, decoded(t, packet), 64, 48, red, green, blue, black); packet.Time != time.Second {
		t.Errorf("frame 25 is at %v", packet.Time)
	}
}

func TestADamagedVideoIsNamed(t *testing.T) {
	path := capture.WriteFile(t, filepath.Join(t.TempDir(), "clip.mp4"), []byte("not a video"))
	_, err := capture.Open(t.Context(), path, capture.Options{})
	wantError(t, err, path, "not a video that OpenCV reads")
}

func TestAVideoStreamThatStopsHasFailedAndNotEnded(t *testing.T) {
	clip, err := os.ReadFile(writeClip(t, "clip.mkv", "FFV1"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := widths(opened(t, served(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "video/x-matroska")
		_, _ = w.Write(clip)
	}), capture.Options{}))
	if wantNoSecret(t, err); len(got) != clipFrames || errors.Is(err, io.EOF) {
		t.Errorf("got %v and then %v", got, err)
	}
}
