package device

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"seelatch/device/internal/pipeline"
)

func TestFewerFramesAreLookedAtWhileNothingMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		inTheNext := func(d time.Duration) int64 {
			before := r.detected.Load()
			time.Sleep(d)
			return r.detected.Load() - before
		}
		r.start("--pin=cat=17")
		time.Sleep(time.Millisecond) // off the beat of the camera
		same(t, "frames a second at first", inTheNext(time.Second), 100)
		time.Sleep(pipeline.IdleAfter)
		same(t, "frames a second when idle", inTheNext(time.Second), 5)
		r.camera.Show(view(backdrop(rigSize, 1, image.Rect(40, 40, 54, 54))))
		time.Sleep(time.Second / 4)
		same(t, "frames a second after something small came", inTheNext(time.Second), 100)
		r.stop()
		same(t, "outages", r.out.cameraStates(), "")
	})
}
