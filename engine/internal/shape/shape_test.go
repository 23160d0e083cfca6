package shape

import (
	"image"
	"math"
	"slices"
	"testing"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/dense"
	"seelatch/engine/internal/harris"
	"seelatch/engine/internal/nkda"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const landmarks = 8

// In these scenes composition j is landmark j and nothing like any other, so a weight is simply its score.
func sceneAt(points ...image.Point) *Scene {
	s := &Scene{Size: image.Pt(400, 400), Context: make([]float32, 8), Kernels: make([]float32, len(points)*landmarks)}
	for j, p := range points {
		s.Candidates, s.Kernels[j*landmarks+j] = append(s.Candidates, harris.Candidate{At: p}), 1
	}
	return s
}

// bank repeats each row of scores in some cells.
func bank(cells int, rows ...[landmarks]float32) model.Bank {
	b := model.Bank{Biases: make([]float32, len(rows))}
	for _, row := range rows {
		b.Weights = append(b.Weights, slices.Repeat(row[:], cells)...)
	}
	return b
}

type row = [landmarks]float32

// analyser has two categories and classifiers with no opinion.
func analyser(scene *Scene, several bool) (*Analyser, *model.Shape) {
	m := &model.Model{
		Search: model.Search{Voted: 10}, Categories: make([]model.Category, 2), Codebook: model.Codebook{Words: make([]model.Descriptor, 8)},
		Paper: &model.Paper{
			Several: several, Harris: model.Harris{Scales: []int{0}, Compositions: landmarks}, Scenes: model.Landmarks{Points: make([]float32, 8*landmarks)},
			Kernels: model.Kernels{Spacing: 1, Pairs: model.Landmarks{Points: make([]float32, 2*landmarks)}},
		},
	}
	two, three := make([]row, 2), make([]row, 3)
	shape := &model.Shape{
		Context: bank(1, three...), Density: bank(1, two...), Presence: bank(1, two...), Relevance: bank(model.GridCells, two...),
		Compositions: bank(model.GridCells, three...), PairRelevance: bank(1, two...), Pairs: bank(1, three...),
	}
	a := NewAnalyser(m)
	a.Begin(scene, shape)
	return a, shape
}

func near(t *testing.T, what string, got []float32, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a float32, b float64) bool { return math.Abs(float64(a)-b) < 2e-3 }) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func (p Place) values() []float32 { return []float32{p.X, p.Y, p.Radius} }

func ln(x float64) float32 { return float32(math.Log(x)) }

// Eq. 17 and 18.
func TestCentre(t *testing.T) {
	a, shape := analyser(sceneAt(image.Pt(0, 0), image.Pt(100, 200)), false)
	shape.Density = bank(1, row{0.3, 0.1}, row{0.1, 0.9})
	near(t, "the centre for the first category", a.Centre([]float32{1, 0}).values()[:2], 25, 50)
	// The weights are 0.2 and 0.5.
	near(t, "the centre for either", a.Centre([]float32{0.5, 0.5}).values()[:2], 500./7, 1000./7)
}

// Eq. 19.
func TestFirstBox(t *testing.T) {
	a, shape := analyser(sceneAt(image.Pt(0, 50), image.Pt(200, 50)), true)
	shape.Presence = bank(1, row{ln(3), -ln(3)}, row{20, -20}) // the probabilities are ¾ and ¼, or 1 and 0
	near(t, "the box", a.FirstBox(0).values(), 50, 50, math.Sqrt(0.75*50*50+0.25*150*150))
	near(t, "the box of a single point", a.FirstBox(1).values(), 0, 50, harris.Patch)
	b := a.scene.Box(Place{50, 200, 100})
	near(t, "the box in the scene", []float32{b.Left, b.Top, b.Right, b.Bottom}, 0, 0.25, 0.375, 0.75)
}

// Eq. 7.
func TestRelevanceDependsOnTheShift(t *testing.T) {
	a, shape := analyser(sceneAt(image.Pt(100, 100)), false)
	shape.Relevance.Row(1)[0] = 8 // in the top left cell only
	relevance := func(p Place) float32 {
		a.Move(p)
		return a.Relevance(0, 1)
	}
	near(t, "the relevance on the cell, halfway to the next, far beyond it, and opposite",
		[]float32{relevance(Place{130, 130, 20}), relevance(Place{120, 130, 20}), relevance(Place{300, 300, 20}), relevance(Place{70, 70, 20})}, 8, 4, 8, 0)
}

var corners = []image.Point{{100, 100}, {160, 180}, {390, 10}, {10, 390}}

// Eq. 11.
func TestRelevantIsTheBetterHalfForAnyCategory(t *testing.T) {
	a, shape := analyser(sceneAt(corners...), false)
	shape.Relevance = bank(model.GridCells, row{5, 2, 3, -9}, row{0, 2, 1, 4})
	a.Move(Place{200, 200, 100})
	for _, c := range []struct{ categories, want []int }{{[]int{0}, []int{0, 2}}, {[]int{1}, []int{3, 1}}, {[]int{0, 1}, []int{0, 3}}} {
		if got := a.Relevant(c.categories); !slices.Equal(got, c.want) {
			t.Errorf("the relevant compositions for %v are %v, want %v", c.categories, got, c.want)
		}
	}
}

// Eq. 8 and 12.
func TestRelevantPairsSuitTheCategories(t *testing.T) {
	a, shape := analyser(sceneAt(corners[:2]...), false)
	shape.PairRelevance = bank(1, row{1, 0}, row{0, 1}) // each likes one order of the two
	a.Move(Place{0, 0, 20})
	a.pairs.drawn = []Pair{{0, 1}, {1, 0}}
	a.describePairs()
	for c := range 2 {
		if got := a.RelevantPairs([]int{c}); !slices.Equal(got, []int{c}) {
			t.Errorf("the relevant pairs for category %d are %v", c, got)
		}
	}
}

func TestPairsAreSeededAndLieInTheBox(t *testing.T) {
	a, _ := analyser(sceneAt(append(slices.Clip(corners), image.Pt(130, 130))...), true)
	a.Move(Place{130, 140, 50})
	first, _ := a.DrawPairs()
	first = slices.Clone(first)
	if again, _ := a.DrawPairs(); len(first) != 5 || !slices.Equal(first, again) {
		t.Errorf("drew %v and then %v, want the same five", first, again)
	}
	if slices.ContainsFunc(first, func(p Pair) bool { return p.First == p.Second || p.First/2 == 1 || p.Second/2 == 1 }) {
		t.Errorf("drew %v, want only pairs among 0, 1 and 4", first)
	}
}

// Algorithm 2 and Eq. 16.
func TestPosteriorByHand(t *testing.T) {
	a, shape := analyser(sceneAt(corners...), false)
	shape.Relevance = bank(model.GridCells, row{1, 1}, row{})
	shape.Context.Biases, shape.Pairs.Biases = []float32{ln(0.5), ln(0.3), ln(0.2)}, []float32{ln(0.1), ln(0.8), ln(0.1)}
	// The two relevant compositions have geometric means of 0.2, 0.3 and 0.2. The third would say otherwise.
	shape.Compositions = bank(model.GridCells, row{ln(0.1), ln(0.4), 50}, row{ln(0.9), ln(0.1)}, row{ln(0.08), ln(0.5)})
	ev := a.Evidence()
	terms := ev.Frame[1]
	near(t, "the terms", []float32{terms[model.Context], terms[model.Compositions], terms[model.Pairs]}, math.Log(0.3/0.7), math.Log(0.3/0.4), math.Log(0.8/0.2))
	if len(ev.Candidates) != 2 || ev.Candidates[0].Category != 0 { // 0.5 × 0.2 against 0.3 × 0.3
		t.Errorf("the candidates are %v, want both, in the order that they have without pairs", ev.Candidates)
	}
}

// Algorithm 4 and Eq. 20.
func TestEachCategoryGetsItsOwnBox(t *testing.T) {
	a, shape := analyser(sceneAt(corners...), true)
	shape.Relevance = bank(model.GridCells, row{20, 20, -20, -20}, row{-20, -20, 20, 20})
	shape.Compositions = bank(model.GridCells, row{ln(6), ln(6)}, row{}, row{})
	near(t, "the first category's box", a.Box(0).values(), 130, 140, 50)
	ev := a.Evidence()
	near(t, "the terms of the compositions", []float32{ev.Frame[0][model.Compositions], ev.Frame[1][model.Compositions]}, math.Log(6./2), math.Log(1./2))
	b := ev.Candidates[0].Box
	near(t, "its candidate", []float32{b.Left, b.Top, b.Right, b.Bottom}, 0.2, 0.225, 0.45, 0.475)
}

func TestCachedKernelsAreThoseOfTheBoxInThisFrame(t *testing.T) {
	const dims = 8
	v := &model.Verifier{Side: 3, Kernels: model.Kernels{Compositions: model.Landmarks{Points: make([]float32, landmarks*dims), Gamma: 1}}}
	sampler, kernel := NewSampler(v, dims), nkda.NewKernel(v.Kernels.Compositions, dims)
	fields := make([]compose.Field, 1)
	for frame := range 2 {
		fields[0].Reshape(image.Pt(6, 6), dims)
		for i := range 36 {
			fields[0].Values[i*dims] = float32(i+frame) / 36
		}
		sampler.Begin(fields)
		for _, box := range []geom.Box{{Right: 0.5, Bottom: 0.5}, geom.Whole, {Left: -1, Top: 0.9, Right: 2, Bottom: 1.1}} {
			if got, want := sampler.Scene(box).Kernels, kernel.Apply(nil, sampler.Compositions(box)); !slices.Equal(got, want) {
				t.Errorf("in frame %d, the kernels of %v are %v, want %v", frame, box, got, want)
			}
		}
	}
	mean := make([]float32, dims)
	dense.Mean(mean, sampler.Compositions(geom.Box{Right: 0.5, Bottom: 0.5}))
	near(t, "the mean composition of the top left quarter", mean[:1], 8./36)
}
