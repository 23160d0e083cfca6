package engine_test

import (
	"encoding/json"
	"image"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"seelatch/engine"
	"seelatch/modelpack"
)

// Each folder of testdata holds packs as a released version wrote them, a frame, and what
// `seelatch detect --json` said of it then. They are never written again.
func TestStoredPacksFindWhatTheyAlwaysFound(t *testing.T) {
	packs, err := filepath.Glob("testdata/format*/*.pack")
	if err != nil || len(packs) == 0 {
		t.Fatal("no stored packs", err)
	}
	for _, path := range packs {
		t.Run(path, func(t *testing.T) {
			pack, err := modelpack.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			want := readExpected(t, strings.TrimSuffix(path, ".pack")+".json")
			got := engine.New(pack, engine.Options{}).Detect(readFrame(t, filepath.Join(filepath.Dir(path), "frame.jpg")))
			// Processors round differently, which can tip a part from one prototype to the next.
			const tolerance = 0.02
			for c, name := range pack.Info().Categories {
				if score, listed := want.Scores[name]; !listed || math.Abs(got.Scores[c]-score) > tolerance {
					t.Errorf("%s scores %v, want %v", name, got.Scores[c], score)
				}
			}
			if len(got.Detections) != len(want.Detections) || len(want.Detections) == 0 {
				t.Fatalf("found %v, want %v", got.Detections, want.Detections)
			}
			for _, w := range want.Detections {
				if !slices.ContainsFunc(got.Detections, func(d engine.Detection) bool {
					box := image.Rect(w.Box[0], w.Box[1], w.Box[2], w.Box[3])
					return d.Category == w.Category && overlap(d.Box, box) > 0.9 && math.Abs(d.Confidence-w.Confidence) <= tolerance
				}) {
					t.Errorf("found %v, and not %v", got.Detections, w)
				}
			}
		})
	}
}

type expected struct {
	Scores     map[string]float64 `json:"scores"`
	Detections []struct {
		Category   string  `json:"category"`
		Confidence float64 `json:"confidence"`
		Box        [4]int  `json:"box"`
	} `json:"detections"`
}

func readExpected(t *testing.T, path string) (want expected) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &want)
	}
	if err != nil {
		t.Fatal(err)
	}
	return want
}

func readFrame(t *testing.T, path string) *image.YCbCr {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	picture, err := jpeg.Decode(file)
	frame, ok := picture.(*image.YCbCr)
	if !ok {
		t.Fatal("not a colour JPEG", err)
	}
	return frame
}
