package thumb

import (
	"image"
	"testing"
	"time"
)

func thumbnailOf(luma func(x, y int) int) *Thumbnail {
	frame := image.NewYCbCr(image.Rect(0, 0, 128, 96), image.YCbCrSubsampleRatio420)
	for i := range frame.Y {
		frame.Y[i] = uint8(luma(i%128, i/128))
	}
	t := new(Thumbnail)
	t.Sample(frame)
	return t
}

func TestOrdinaryChangesAreTrusted(t *testing.T) {
	stripes := func(x int) int { return 60 + x/8%2*60 }
	for name, luma := range map[string]func(frame, x, y int) int{
		"dusk": func(frame, x, _ int) int { return stripes(x) * (200 - frame) / 200 },
		"a part on a plain belt": func(frame, x, y int) int {
			if frame%40 < 30 && x < 40 && y < 40 {
				return 240
			}
			return 90
		},
		"something that fills the view": func(frame, x, y int) int {
			if frame > 50 {
				return 160 + y/8%2*60
			}
			return stripes(x)
		},
	} {
		var watch Watch
		for frame := range 100 {
			now := time.Unix(0, 0).Add(time.Duration(frame) * 100 * time.Millisecond)
			if trouble := watch.Judge(now, thumbnailOf(func(x, y int) int { return luma(frame, x, y) })); trouble != "" {
				t.Fatalf("%s: at frame %d, %s", name, frame, trouble)
			}
		}
	}
}

func TestAnExposureChangeSpreadOverFramesIsNoticed(t *testing.T) {
	var watch Watch
	distrusted := 0
	for frame := range 120 {
		gain := 100 + 5*min(20, max(0, frame-30))
		if watch.Judge(time.Unix(0, 0).Add(time.Duration(frame)*time.Second/30), thumbnailOf(func(x, _ int) int { return (60 + x/8%2*60) * gain / 100 })) == Unsteady {
			distrusted++
		}
	}
	if distrusted < 30 || distrusted > 60 {
		t.Errorf("%d frames were distrusted", distrusted)
	}
}

func TestLightThroughTapeIsBlankUnlessTheViewWasSmoothAnyway(t *testing.T) {
	tape := thumbnailOf(func(x, y int) int { return 60 + x/2 + y/4 })
	for want, usual := range map[Trouble]*Thumbnail{
		Blank: thumbnailOf(func(x, _ int) int { return 60 + x/8%2*60 }),
		"":    thumbnailOf(func(x, _ int) int { return 70 + x/2 }),
	} {
		var watch Watch
		watch.Judge(time.Unix(0, 0), usual)
		if got := watch.Judge(time.Unix(1, 0), tape); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
