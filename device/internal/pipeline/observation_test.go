package pipeline

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	"seelatch/capture"
	"seelatch/device/internal/packs"
	"seelatch/engine"
)

func TestAReducedFrameIsReportedInTheCamerasPixels(t *testing.T) {
	var seen image.Rectangle
	found := []engine.Detection{{Box: image.Rect(1, 2, 10, 11)}}
	model := &packs.Model{Reduction: func(image.Point) int { return 4 }, Detect: func(frame *image.YCbCr) engine.Result {
		seen = frame.Rect
		return engine.Result{Detections: found, Candidates: found}
	}}
	o := Observation{reduced: picture{decoder: new(capture.Decoder)}, full: picture{decoder: new(capture.Decoder)}}
	for _, level := range []byte{40, 200} {
		grey := image.NewGray(image.Rect(0, 0, 64, 48))
		grey.Pix = bytes.Repeat([]byte{level}, len(grey.Pix))
		var data bytes.Buffer
		if err := jpeg.Encode(&data, grey, nil); err != nil {
			t.Fatal(err)
		}
		if err := o.detect(&capture.Packet{Data: data.Bytes(), Format: capture.MJPEG}, model); err != nil {
			t.Fatal(err)
		}
		want := image.Rect(4, 8, 40, 44)
		if seen.Dx() != 16 || o.Size != grey.Rect.Size() || o.Result.Detections[0].Box != want || o.Result.Candidates[0].Box != want {
			t.Errorf("detected in %v, and reported %v in %v", seen, o.Result, o.Size)
		}
		if level == 40 && o.full.Y != nil {
			t.Error("the frame was decoded in full before anyone asked")
		}
		if full := o.FullPicture(); full.Rect != grey.Rect || full.YCbCrAt(63, 47).Y != level {
			t.Errorf("the full picture is %v with the level %d, want %d", full.Rect, full.YCbCrAt(63, 47).Y, level)
		}
	}
}
