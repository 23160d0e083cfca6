package device

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"
	"time"

	"seelatch/capture"
	"seelatch/capture/capturetest"
	"seelatch/device/internal/outlet"
	"seelatch/engine"
)

var cat = sighting("cat", 0.9, 50, 50)

func TestAWeakSightingKeepsATrackAndStartsNone(t *testing.T) {
	r := newRig(t)
	r.replay(400, func(frame int) []engine.Detection {
		if frame >= 50 && frame < 60 {
			return []engine.Detection{cat}
		}
		return []engine.Detection{sighting("cat", 0.4, 50, 50)}
	}, "--pin=cat=17")
	same(t, "pin", r.out.switches("GPIO17"), "on@52 off@173") // 10 s on weak sightings, then 1.5 s unseen
}

type slowWriter struct{ *transcript }

func (w slowWriter) Write(line []byte) (int, error) {
	if w.text.Len() == 0 {
		time.Sleep(300 * time.Millisecond)
	}
	return w.transcript.Write(line)
}

func TestAReplayLosesNoLineToASlowReader(t *testing.T) {
	r := newRig(t)
	r.stdout = slowWriter{&r.out}
	r.replay(3*outlet.QueuedEvents, func(int) []engine.Detection { return nil }, "--emit=frames")
	frames := r.out.events("frame")
	same(t, "lines", len(frames), 3*outlet.QueuedEvents)
	for i, e := range frames {
		if e.Frame != i || e.Time.Sub(r.replayStart) != time.Duration(i)*100*time.Millisecond {
			t.Fatalf("line %d is %+v", i, e)
		}
	}
}

func view(picture image.Image) capture.Packet {
	return capturetest.Encode(picture, capture.YUV420, capture.Full, 1)
}

// Each disturbance fools the detector for as long as it lasts.
func TestDisturbancesFireNothing(t *testing.T) {
	grey := image.NewGray(image.Rectangle{Max: rigSize})
	draw.Draw(grey, grey.Rect, backdrop(rigSize, 1), image.Point{}, draw.Src)
	cloth := image.NewGray(grey.Rect)
	draw.Draw(cloth, cloth.Rect, image.NewUniform(color.Gray{90}), image.Point{}, draw.Src)
	for name, c := range map[string]struct {
		view   capture.Packet
		fooled int
		states string
	}{
		"lens cap":   {darkView, 60, "blind ok"},
		"grey cloth": {view(cloth), 60, "blind ok"},
		"brighter":   {view(backdrop(rigSize, 1.5)), 8, ""},
		"darker":     {view(backdrop(rigSize, 0.6)), 8, ""},
		"infrared":   {view(grey), 8, ""},
	} {
		r := newRig(t)
		r.script(func() []engine.Detection { return during(int(r.detected.Load()), 20, 20+c.fooled, cat) })
		r.replayViews(120, func(frame int) capture.Packet {
			if frame >= 20 && frame < 80 {
				return c.view
			}
			return emptyView
		}, "--pin=cat=17")
		same(t, name+": events", len(r.out.events("enter", "pin")), 0)
		same(t, name+": camera", r.out.cameraStates(), c.states)
	}
}

func TestAParkedObjectEntersOnceThroughHoursOfChangingLight(t *testing.T) {
	const hour = 3600
	parcel := sighting("parcel", 0.9, 50, 50)
	var lights []capture.Packet
	for step := range 20 {
		lights = append(lights, view(backdrop(rigSize, 0.3+0.7*float64(max(10-step, step-10))/10, parcel.Box)))
	}
	r := newRig(t)
	r.interval = time.Second
	r.script(func() []engine.Detection { // found only in the best light
		if frame := int(r.detected.Load()); frame >= 10 && frame < 2*hour && frame%hour < 60 {
			return []engine.Detection{parcel}
		}
		return nil
	})
	r.replayViews(2*hour+10, func(frame int) capture.Packet {
		switch {
		case frame < 10 || frame >= 2*hour:
			return emptyView
		case frame/100 == 10: // and the lens is covered for a while
			return darkView
		}
		return lights[frame%hour*len(lights)/hour]
	}, r.config("[[output]]\npin = 5\n[[rule]]\nwhen = 'parcel'\npin = 5\npulse = '1s'"))
	got := r.out.events("enter", "leave")
	if len(got) != 2 || got[1].Frame < 2*hour || got[1].Frame > 2*hour+3 {
		t.Errorf("got %+v", got)
	}
	same(t, "pulses", r.board.Levels("GPIO5"), "LHL")
}

func TestMistakesGetOneLineAndTheRightStatus(t *testing.T) {
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"", "no pack", exitUsage},
		{"--pack=a --bogus", "unknown flag --bogus", exitUsage},
		{"--pack=a --pin=cta=17", `--pin cta=17: the pack has no category "cta": did you mean "cat"?`, exitUsage},
		{"--pack=a --pin=cat=GPIO99 --dry-run", `unknown pin "GPIO99"`, exitUsage},
		{"--pack=a --pin=cat", "CATEGORY=LINE", exitUsage},
		{"--pack=a --fps=0", "--fps: fps must be a number from 0.01", exitUsage},
		{"--pack=a --source=-", "--format yuv420 --resolution", exitUsage},
		{"--config=missing.toml", "missing.toml: cannot read the config", exitUsage},
		{"--pack=damaged.pack", "damaged.pack is damaged", exitFailed},
		{"--pack=a --source=missing", "missing: no such folder", exitFailed},
		{"bench --pack=a --source=. --frames=0", "--frames", exitUsage},
		{"bench --pack=a", "--source=DIR is missing", exitUsage},
		{"--pack=a --emit=all", `--emit must be events or frames, not "all"`, exitUsage},
		{"--pack --dry-run", "--pack: expected string value", exitUsage},
		{"pin", "<line> is missing", exitUsage},
		{"pin GPIO17 --for=long", "--for: expected duration", exitUsage},
		{"pin BANANA", `unknown pin "BANANA"`, exitUsage},
	} {
		r := newRig(t)
		r.cameras.Open = capture.Open
		same(t, c.args, r.main("test", strings.Fields(c.args)), c.status)
		if log := r.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, c.want) {
			t.Errorf("%s: got %q, want one line with %q", c.args, log, c.want)
		}
	}
}

func TestHelpAndVersionAnswerAndRunNothing(t *testing.T) {
	for args, want := range map[string]string{
		"--help": "Commands:", "bench -h": "--frames=N", "pin --help": "<line>", "--pack=a --help": "--dry-run",
		"--version": "seelatchd test\n", "check --version": "seelatchd test\n",
	} {
		r := newRig(t)
		same(t, args, r.main("test", strings.Fields(args)), exitDone)
		if !strings.Contains(r.out.String(), want) || r.log.String() != "" {
			t.Errorf("%s: got %q and the log %q, want %q", args, r.out.String(), r.log.String(), want)
		}
	}
}
