package control

import (
	"errors"
	"flag"
	"image"
	"log/slog"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"seelatch/device/internal/config"
	"seelatch/device/internal/pin"
	"seelatch/device/internal/pin/pintest"
	"seelatch/device/internal/pipeline"
	"seelatch/device/internal/rule"
	"seelatch/device/internal/store"
	"seelatch/device/internal/track"
	"seelatch/engine"
	"seelatch/internal/wire"
	"seelatch/modelpack"
)

const worldTimeout = 3 * time.Second

var (
	worldCategories = []string{"cat", "part", "squirrel"}
	worldPack       = modelpack.Info{Categories: worldCategories, Thresholds: []float64{0.6, 0.6, 0.6}}
	worldPins       = []string{"GPIO5", "GPIO17", "GPIO22"}
)

func millis(t *rapid.T, label string, choices ...int) time.Duration {
	return time.Duration(rapid.SampledFrom(choices).Draw(t, label)) * time.Millisecond
}

func anyRule(t *rapid.T) rule.Rule {
	order := rapid.Permutation(worldCategories).Draw(t, "categories")
	r := rule.Rule{
		When: order[:rapid.IntRange(1, 2).Draw(t, "when")], Unless: order[rapid.IntRange(2, 3).Draw(t, "unless"):],
		Count: rapid.SampledFrom([]int{1, 1, 1, 2}).Draw(t, "count"), Pin: rapid.SampledFrom(worldPins).Draw(t, "pin"),
		Pulse: millis(t, "pulse", 0, 0, 50, 700, 4000), Cooldown: millis(t, "cooldown", 0, 250, 2000), MaxOn: millis(t, "max_on", 0, 450, 1000, 5000),
		Repeat: rapid.Bool().Draw(t, "repeat"), Zone: rapid.SampledFrom([]string{"", "", "left"}).Draw(t, "zone"),
	}
	if r.Pulse > 0 && r.Zone == "" && rapid.Bool().Draw(t, "on the line") {
		r.Line = "middle"
	}
	return r
}

// world drives a controller on a fake clock, and checks what comes out against what went in.
type world struct {
	t          *rapid.T
	controller *controller
	config     config.Config
	board      pintest.Board
	views      map[string]*pipeline.Observation
	objects    []engine.Detection

	now, lastFrame time.Time
	armed, lost    bool
	mayFire        bool // a readable frame with a picture is being shown
	active         map[string]bool
	changed        map[string]time.Time
	restTill       map[string]time.Time
	open           map[int]bool
	activations    *int
}

func newWorld(t *rapid.T, views map[string]*pipeline.Observation, activations *int) *world {
	w := &world{
		t: t, views: views, activations: activations, now: time.Unix(1e9, 0), armed: true, lost: true,
		active: map[string]bool{}, changed: map[string]time.Time{}, restTill: map[string]time.Time{}, open: map[int]bool{},
	}
	for i, name := range worldPins {
		w.config.Outputs = append(w.config.Outputs, pin.Output{Name: name, ActiveLow: rapid.Bool().Draw(t, "active_low"), SafeActive: i == 2})
		w.active[name] = i == 2
	}
	w.config.Camera.Options.Timeout = worldTimeout
	w.config.Rules = rapid.SliceOfN(rapid.Custom(anyRule), 1, 5).Draw(t, "rules")
	w.config.Tracking = track.Settings{
		Keep: 0.5, Confirm: rapid.IntRange(1, 3).Draw(t, "confirm"), Window: 5, Linger: millis(t, "linger", 0, 1500),
		Zones: []track.Zone{{Name: "left", Outline: track.Polygon{{}, {X: 0.5}, {X: 0.5, Y: 1}, {Y: 1}}}},
		Lines: []track.Line{{Name: "middle", From: track.Point{X: 0.5}, To: track.Point{X: 0.5, Y: 1}}},
	}
	w.check(w.config.Bind(worldPack))
	bank, err := pin.Claim(&w.board, w.config.Outputs)
	w.check(err)
	w.controller = &controller{bank: bank, out: w, log: slog.New(slog.DiscardHandler), fail: w.check, counts: store.Counts{}, enabled: true, now: w.now}
	w.controller.begin(&w.config)
	return w
}

func (w *world) check(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) rulesOf(name string) []rule.Rule {
	return slices.DeleteFunc(slices.Clone(w.config.Rules), func(r rule.Rule) bool { return r.Pin != name })
}

func (*world) Call(string, wire.Rule)                                 {}
func (*world) Show(*image.YCbCr, []engine.Detection)                  {}
func (*world) KeepCounts(store.Counts)                                {}
func (*world) Snapshot(wire.Object, *image.YCbCr, []engine.Detection) {}

func (w *world) Publish(e wire.Event) {
	switch e := e.(type) {
	case wire.Object:
		if inView, known := w.open[e.Track]; e.Type == "enter" && known || e.Type == "leave" && !inView {
			w.t.Fatalf("track %d: %s out of turn", e.Track, e.Type)
		}
		w.open[e.Track] = e.Type == "enter"
	case wire.Pin:
		w.switched(e)
	}
}

func (w *world) switched(e wire.Pin) {
	if w.active[e.Pin] == e.Active {
		w.t.Fatalf("%+v is no change", e)
	}
	w.checkOnTimes(e.Time)
	w.active[e.Pin], w.changed[e.Pin] = e.Active, e.Time
	switch output, _ := w.config.Output(e.Pin); {
	case output.SafeActive: // it is on at times when no rule says so
	case !e.Active:
		for _, r := range w.rulesOf(e.Pin) {
			if rested := e.Time.Add(r.Cooldown); rested.After(w.restTill[e.Pin]) {
				w.restTill[e.Pin] = rested
			}
		}
	case e.Time.Before(w.restTill[e.Pin]):
		w.t.Fatalf("%s fired in its cooldown", e.Pin)
	case !w.mayFire:
		w.t.Fatalf("%s fired without a good frame", e.Pin)
	default:
		*w.activations++
	}
}

func (w *world) checkOnTimes(now time.Time) {
	for _, output := range w.config.Outputs {
		for _, r := range w.rulesOf(output.Name) {
			if onFor := now.Sub(w.changed[r.Pin]); w.active[r.Pin] && !output.SafeActive && r.MaxOn > 0 && onFor > r.MaxOn {
				w.t.Fatalf("%s has been on for %v, over its %v", r.Pin, onFor, r.MaxOn)
			}
		}
	}
}

// checkPins compares the lines' real levels with the events, and with the safe levels when nothing is watching.
func (w *world) checkPins() {
	w.checkOnTimes(w.now)
	watching := w.armed && !w.lost && w.now.Sub(w.lastFrame) < worldTimeout
	for _, output := range w.config.Outputs {
		history := w.board.History(output.Name)
		if active := bool(history[len(history)-1].Level) != output.ActiveLow; active != w.active[output.Name] || !watching && active != output.SafeActive {
			w.t.Fatalf("%s: active is %v, reported %v, watching %v", output.Name, active, w.active[output.Name], watching)
		}
	}
}

// pass moves the clock as the daemon's timer does: to each deadline, and to no other time.
func (w *world) pass(d time.Duration) {
	w.now = w.now.Add(d)
	w.controller.skipTo(w.now)
	w.checkPins()
}

func (w *world) frames(t *rapid.T, name string) {
	o, step := w.views[name], rapid.IntRange(-6, 6).Draw(t, "step")
	for range rapid.IntRange(1, 25).Draw(t, "frames") {
		w.pass(100 * time.Millisecond)
		for i := range w.objects {
			w.objects[i].Box = w.objects[i].Box.Add(image.Pt(step, 0))
		}
		o.Result.Candidates, w.mayFire = w.objects, name == "good"
		w.controller.observe(o)
		if w.mayFire {
			w.lost, w.lastFrame = false, w.now
		}
		if o.Err == nil {
			w.checkVetoes()
		}
		w.mayFire = false
	}
}

func (w *world) checkVetoes() {
	free := func(r rule.Rule) bool {
		return !slices.ContainsFunc(w.objects, func(d engine.Detection) bool { return d.Confidence >= 0.6 && slices.Contains(r.Unless, d.Category) })
	}
	for name, active := range w.active {
		output, _ := w.config.Output(name)
		if resting := output.SafeActive && (!w.armed || w.controller.health.state != cameraOK); active && !resting && !slices.ContainsFunc(w.rulesOf(name), free) {
			w.t.Fatalf("%s is on against the veto of each of its rules", name)
		}
	}
}

func (w *world) changeObjects(t *rapid.T) {
	w.objects = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) engine.Detection {
		return sighting(rapid.SampledFrom(worldCategories).Draw(t, "category"), rapid.SampledFrom([]float64{0.9, 0.6, 0.4}).Draw(t, "confidence"),
			rapid.IntRange(20, 80).Draw(t, "x"), rapid.IntRange(10, 90).Draw(t, "y"))
	}), 0, 4).Draw(t, "objects")
	w.frames(t, "good")
}

func TestNoSequenceOfSightingsAndFaultsBreaksAPinsLimits(t *testing.T) {
	views := map[string]*pipeline.Observation{"corrupt": {Err: errors.New("corrupt")}, "good": view(1), "dark": view(0.02)}
	activations := 0
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, views, &activations)
		t.Repeat(map[string]func(*rapid.T){
			"":            func(*rapid.T) { w.checkPins() },
			"new objects": w.changeObjects,
			"others":      w.changeObjects,
			"frames":      func(t *rapid.T) { w.frames(t, "good") },
			"bad frames":  func(t *rapid.T) { w.frames(t, rapid.SampledFrom([]string{"dark", "corrupt"}).Draw(t, "kind")) },
			"stall":       func(t *rapid.T) { w.pass(millis(t, "stall", 30, 900, 2950, 60_000)) },
			"unplug":      func(*rapid.T) { w.lost = true; w.controller.lose("unplugged") },
			"arm":         func(t *rapid.T) { w.armed = rapid.IntRange(0, 3).Draw(t, "armed") < 3; w.controller.arm(w.armed) },
			"reload": func(t *rapid.T) {
				w.config.Rules = rapid.Permutation(w.config.Rules).Draw(t, "order")
				w.controller.configure(&w.config)
			},
		})
		w.armed = false
		w.controller.stop()
		w.checkPins()
		for id, inView := range w.open {
			if inView {
				t.Fatalf("track %d never left", id)
			}
		}
	})
	t.Logf("%d activations", activations)
	if activations < 100 {
		t.Error("too few pins fired for this to prove anything")
	}
}

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500"), flag.Set("rapid.nofailfile", "true")); err != nil { // flags still override these
		panic(err)
	}
	os.Exit(m.Run())
}

// view is a textured picture of 100 by 100.
func view(gain float64) *pipeline.Observation {
	o := &pipeline.Observation{Picture: *image.NewYCbCr(image.Rect(0, 0, 100, 100), image.YCbCrSubsampleRatio420)}
	for i := range o.Picture.Y {
		u, v := float64(i%100)/100, float64(i/100)/100
		o.Picture.Y[i] = uint8(gain * (110 + 35*math.Sin(19*u+5*v) + 25*math.Sin(31*v-7*u*u)))
	}
	o.Thumbnail.Sample(&o.Picture)
	return o
}

func sighting(category string, confidence float64, x, y int) engine.Detection {
	return engine.Detection{Category: category, Confidence: confidence, Box: image.Rect(x-10, y-10, x+10, y+10)}
}
