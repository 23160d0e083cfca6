package control

import (
	"errors"
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Flags on the command line still override these. With -short, rapid runs a fifth of the checks.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "250"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestNoSequenceOfSightingsAndFaultsSwitchesAPinWithoutCause(t *testing.T) {
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, seen)
		newObjects := func(t *rapid.T) { w.replaceObjects(t); w.play(t) }
		t.Repeat(map[string]func(*rapid.T){
			"":            func(*rapid.T) { w.checkPins(&w.board) },
			"new objects": newObjects,
			"others":      newObjects,
			"frames":      w.play,
			"dim light":   func(t *rapid.T) { w.dim = true; w.play(t) },
			"bad frames": func(t *rapid.T) {
				w.show(oneOf(t, "kind", dark, corrupt, unfamiliar), oneOf(t, "frames", 1, 5, 20, 40, 110), 0)
			},
			"stall":    func(t *rapid.T) { w.pass(millis(t, "stall", 30, 900, 2950, 60_000)) },
			"unplug":   w.unplug,
			"arm":      w.flipSwitch,
			"reload":   w.reload,
			"trigger":  w.trigger,
			"new pack": w.swapPack,
		})
		w.setArmed(false)
		w.controller.stop()
		w.checkPins(&w.board)
		if len(w.parts) > 0 {
			t.Fatal("a part got no verdict")
		}
		for id, inView := range w.open {
			if inView {
				t.Fatalf("track %d never left", id)
			}
		}
	})
	t.Log(seen)
	for _, what := range []string{"activation", "leave no picture", "absence", "for", "delayed pulse", "hold", "verdict for " + passPin, "verdict for " + failPin} {
		if seen[what] < 10 && !t.Failed() && !testing.Short() {
			t.Errorf("too few cases of %q for this to prove anything", what)
		}
	}
}
