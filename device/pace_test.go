package device

import (
	"image"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"seelatch/device/internal/packs"
	"seelatch/device/internal/pipeline"
	"seelatch/engine"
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

func TestAnotherSceneIsLoggedOnceItLasts(t *testing.T) {
	for period, want := range map[int]int{50: 0, 150: 1} {
		r := newRig(t)
		r.load = func(string, engine.Options) (*packs.Model, error) {
			return &packs.Model{Info: rigPack, Detect: func(frame *image.YCbCr) engine.Result {
				result := r.detect(frame)
				result.Unfamiliar = int(r.detected.Load())/period%2 == 1
				return result
			}}, nil
		}
		r.replay(900, func(int) []engine.Detection { return nil })
		same(t, "warnings", strings.Count(r.log.String(), "not the scene that the pack was taught on"), want)
	}
}
