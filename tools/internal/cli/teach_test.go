package cli

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"seelatch/engine/learn"
	"seelatch/internal/scene"
	"seelatch/tools/internal/photo"
)

func TestTeachObjectsOnlyToAPackThatIsFairlyWorse(t *testing.T) {
	dir, belt := t.TempDir(), scene.New(width, height, 1)
	for i := range 12 {
		gear, _ := belt.Photo(scene.Gear)
		must(t, photo.WriteJPEG(filepath.Join(dir, "gear", fmt.Sprint(i, ".jpg")), gear))
		must(t, photo.WriteJPEG(filepath.Join(dir, "background", fmt.Sprint(i, ".jpg")), belt.Background()))
	}
	var said bytes.Buffer
	out := console{&said, &said}
	next, err := learnFolder(t.Context(), out, dir, learn.Options{Size: 160})
	must(t, err)
	for i := range next.summary.Trials {
		next.summary.Trials[i].Guesses = nil // so that it finds nothing
	}
	for want, taught := range map[string][]string{"makes more mistakes": {"0.jpg", "1.jpg"}, "": nil} {
		if objection, err := compare(t.Context(), out, next.pack, taught, next); objection != want || err != nil {
			t.Errorf("got %q, %v, want %q", objection, err, want)
		}
	}
	wantText(t, said.String(), "On the 20 photos that neither pack had seen", "On all 24 photos")
}

func TestPushRefusesWrongUsage(t *testing.T) {
	for cause, args := range map[string][]string{
		"a device and a pack":   {"localhost"},
		"need --mqtt":           {"barn", "a.pack", "--key=k"},
		"must be signed":        {"--mqtt=localhost", "barn", "a.pack"},
		"push the earlier pack": {"--mqtt=localhost", "barn", "--rollback"},
		"cannot be a group":     {"--mqtt=localhost", "#"},
	} {
		refuse(t, statusUsage, cause, append([]string{"push"}, args...)...)
	}
}
