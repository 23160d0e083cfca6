//go:build !opencv

package capture_test

import (
	"path/filepath"
	"testing"

	"seelatch/capture"
)

func TestVideoSaysHowToGetOpenCV(t *testing.T) {
	for _, name := range []string{capture.WriteFile(t, filepath.Join(t.TempDir(), "clip.mp4"), []byte("video")), "rtsp://user:secret@camera.invalid/live"} {
		_, err := capture.Open(t.Context(), name, capture.Options{})
		wantError(t, err, "opencv tag", "make build-opencv", "ffmpeg")
		wantNoSecret(t, err)
	}
}
