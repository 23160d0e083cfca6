package fit

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLDASinglesOutAClassBetweenTwoOthers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var rows [][]float32
	var classes []int
	for n := range 300 {
		nuisance := float32(3 * r.NormFloat64())
		rows, classes = append(rows, []float32{float32(3*(n%3)) + nuisance + float32(0.3*r.NormFloat64()), nuisance}), append(classes, n%3)
	}
	discriminants, wrong := LDA(rows, classes, 3), 0
	for n, row := range rows {
		if logits := Logits(discriminants, row); logits[classes[n]] != slices.Max(logits) {
			wrong++
		}
	}
	if wrong > 3 {
		t.Errorf("%d of 300 rows are wrong", wrong)
	}
}
