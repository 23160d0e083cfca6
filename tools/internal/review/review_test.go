package review

import (
	"errors"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"seelatch/engine/learn"
	"seelatch/tools/internal/dataset"
	"seelatch/tools/internal/photo"
)

const category = "nuts & bolts"

func read(t *testing.T, dir string) []learn.Photo {
	t.Helper()
	set, err := dataset.Read(t.Context(), dir, dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set.Photos
}

func TestSavedBoxesAreThoseThatTrainingReads(t *testing.T) {
	dir, found := t.TempDir(), image.Rect(0, 0, 20, 20)
	var summary learn.Summary
	for i, name := range []string{"background/a.jpg", category + "/a.jpeg", category + "/a.jpg", category + "/b.jpg"} {
		if err := photo.WriteJPEG(filepath.Join(dir, name), image.NewGray(image.Rect(0, 0, 60+i, 40))); err != nil {
			t.Fatal(err)
		}
		summary.Trials = append(summary.Trials, learn.Trial{
			Taught: []learn.Box{{Category: category, Rect: found}}, Guesses: []learn.Guess{{Category: category, Confidence: []float64{0, 0.9, 0.1, 0.5}[i], Box: found}},
		})
	}
	review := New(dir, read(t, dir), summary)
	theirs := filepath.Join(dir, category, "b.xml")
	if err := os.WriteFile(theirs, []byte("<notes/>"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		token, index, box string
		status            int
	}{
		{"wrong", "0", "[1,2,30,40]", http.StatusUnauthorized},
		{"right", "3", "[1,2,30,40]", http.StatusNotFound},
		{"right", "0", "[1,2,30,41]", http.StatusBadRequest},
		{"right", "0", "[30,2,1,40]", http.StatusBadRequest},
		{"right", "1", "[1,2,30,40]", http.StatusConflict},
		{"right", "0?objects=none", "[1,2,30,40]", http.StatusBadRequest},
		{"right", "0?objects=many", "[1,2,30,40]", http.StatusBadRequest},
		{"right", "0", "[1,2,30,40]", http.StatusNoContent},
		{"right", "0?version=1&objects=some", "[0,5,62,33]", http.StatusNoContent},
		{"right", "0?version=1", "[1,2,30,40]", http.StatusPreconditionFailed},
	} {
		request := httptest.NewRequest(http.MethodPut, "http://localhost/api/photos/"+c.index, strings.NewReader(`[{"category":"`+category+`","box":`+c.box+`}]`))
		request.Header.Set("Authorization", "Bearer "+c.token)
		answer := httptest.NewRecorder()
		review.Handler("right").ServeHTTP(answer, request)
		if answer.Code != c.status {
			t.Errorf("%+v gave %d %s", c, answer.Code, answer.Body)
		}
	}
	photos := read(t, dir)
	for i, want := range [][]learn.Box{nil, nil, {{Category: category, Rect: image.Rect(0, 5, 62, 33)}}, nil} {
		if !slices.Equal(photos[i].Boxes, want) || photos[i].Incomplete != (want != nil) {
			t.Errorf("%s has %v", photos[i].Name, photos[i].Boxes)
		}
	}
	if left := New(dir, photos, summary).Photos(); left != 2 {
		t.Errorf("%d are left to review", left)
	}
}

func TestALabelFileThatWasEditedSinceIsKept(t *testing.T) {
	it := item{photo: learn.Photo{Name: filepath.Join(t.TempDir(), "a.jpg")}}
	size, boxes := image.Pt(60, 40), []box{{category, [4]int{1, 2, 30, 40}}}
	if err := errors.Join(it.save(size, boxes, false), os.WriteFile(labelPath(it.photo.Name), []byte("mine"), 0o600)); err != nil {
		t.Fatal(err)
	}
	err := it.save(size, boxes, true)
	kept, _ := os.ReadFile(labelPath(it.photo.Name))
	if err == nil || string(kept) != "mine" || it.Incomplete {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestOneSureBoxDoesNotMakeACrowdCertain(t *testing.T) {
	left, right := image.Rect(0, 0, 10, 10), image.Rect(20, 0, 30, 10)
	trial := learn.Trial{
		Taught:  []learn.Box{{Category: category, Rect: left}, {Category: category, Rect: right}},
		Guesses: []learn.Guess{{Category: category, Confidence: 1, Box: left}},
	}
	if got := certainty([]string{category}, trial); got != 0.5 {
		t.Errorf("the certainty is %v", got)
	}
}
