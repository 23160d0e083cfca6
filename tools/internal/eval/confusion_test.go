package eval

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"seelatch/engine"
	"seelatch/engine/learn"
)

func TestConfusionCountsPhotosWithOneKnownLabel(t *testing.T) {
	photos := []learn.Photo{{Labels: []string{"a"}}, {Labels: []string{"a"}}, {Labels: []string{"b"}}, {Labels: []string{"a", "b"}}, {Labels: []string{"c"}}, {}}
	a, b := engine.Result{Scores: []float64{0.6, 0.1}}, engine.Result{Scores: []float64{0.1, 0.2}}
	table := NewConfusion([]string{"a", "b"}, photos, []engine.Result{a, b, b, a, a, a})
	if rival, times := table.MostConfused(0); !reflect.DeepEqual(table, Confusion{{1, 1}, {0, 1}}) || rival != 1 || times != 1 {
		t.Errorf("the table is %v, and the first is taken for %d, %d times", table, rival, times)
	}
}

// Eq. 22.
func TestConfusedCategoriesAreNeighbours(t *testing.T) {
	table := Confusion{{7, 0, 3, 0}, {0, 9, 0, 1}, {1, 0, 4, 0}, {0, 0, 0, 0}}
	d := table.distances() // η is 1.1 × (0.3 + 0.2)
	want(t, "the distance of the most confused", &d[0][2], 0.55-0.5)
	want(t, "that of the next", &d[3][1], 0.55-0.1)
	want(t, "that of two that are never confused", &d[0][1], 0.55)
	if order := table.Tree().Leaves(); !slices.Equal(order, []int{0, 2, 1, 3}) {
		t.Errorf("the order is %v", order)
	}
}

// Of points at 0, 10 and 2, the first and last are joined. Their centre lies 9 from the other, and Ward's
// distance is that times √(2·2·1 / (2+1)).
func TestWardByHand(t *testing.T) {
	tree := ward([][]float64{{0, 10, 2}, {10, 0, 8}, {2, 8, 0}})
	want(t, "the first join", &tree.Left.Height, 2)
	want(t, "the second", &tree.Height, 9*math.Sqrt(4./3))
}
