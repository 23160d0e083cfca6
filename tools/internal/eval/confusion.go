package eval

import (
	"math"
	"slices"

	"seelatch/engine"
	"seelatch/engine/learn"
)

// Confusion counts, for the photos that show only the row's category, how often the column's scores highest.
type Confusion [][]int

// NewConfusion has a row and a column for each of the pack's categories, in its order.
func NewConfusion(categories []string, photos []learn.Photo, results []engine.Result) Confusion {
	table := make(Confusion, len(categories))
	for c := range table {
		table[c] = make([]int, len(categories))
	}
	for i, p := range photos {
		if len(p.Labels) != 1 {
			continue
		}
		if c := slices.Index(categories, p.Labels[0]); c >= 0 {
			table[c][highest(categories, results[i].Scores)]++
		}
	}
	return table
}

// Photos is the sum of a row.
func (c Confusion) Photos(truth int) (sum int) {
	for _, n := range c[truth] {
		sum += n
	}
	return sum
}

// Share is P(predicted | truth).
func (c Confusion) Share(truth, predicted int) float64 {
	if c[truth][predicted] == 0 {
		return 0
	}
	return float64(c[truth][predicted]) / float64(c.Photos(truth))
}

// MostConfused returns the other category that one is most often taken for, and how often.
func (c Confusion) MostConfused(truth int) (other, times int) {
	for predicted, n := range c[truth] {
		if predicted != truth && n > times {
			other, times = predicted, n
		}
	}
	return other, times
}

// distances is Eq. 22. Its constant η is a tenth more than the largest likeness, which spreads the tree out.
func (c Confusion) distances() [][]float64 {
	d, eta := make([][]float64, len(c)), 0.01
	for i := range c {
		d[i] = make([]float64, len(c))
		for j := range i {
			d[i][j] = c.Share(i, j) + c.Share(j, i)
			eta = max(eta, 1.1*d[i][j])
		}
	}
	for i := range c {
		for j := range i {
			d[i][j] = eta - d[i][j]
			d[j][i] = d[i][j]
		}
	}
	return d
}

// Tree is one category, or two trees that were joined.
type Tree struct {
	Category    int
	Left, Right *Tree   // nil for a category
	Height      float64 // the distance between them
}

// Leaves lists the categories from left to right.
func (t *Tree) Leaves() []int {
	if t.Left == nil {
		return []int{t.Category}
	}
	return append(t.Left.Leaves(), t.Right.Leaves()...)
}

// Tree joins first the categories that are most often taken for each other (Fig. 8).
func (c Confusion) Tree() *Tree { return ward(c.distances()) }

// ward clusters by Ward's method, with Lance and Williams's update. It overwrites the distances.
func ward(d [][]float64) *Tree {
	trees, sizes, open := make([]*Tree, len(d)), slices.Repeat([]float64{1}, len(d)), make([]int, len(d))
	for i := range trees {
		trees[i], open[i] = &Tree{Category: i}, i
	}
	for len(open) > 1 {
		a, b := open[0], open[1]
		for n, i := range open {
			for _, j := range open[n+1:] {
				if d[i][j] < d[a][b] {
					a, b = i, j
				}
			}
		}
		open = slices.DeleteFunc(open, func(i int) bool { return i == b })
		for _, k := range open {
			if k != a {
				squares := (sizes[a]+sizes[k])*d[a][k]*d[a][k] + (sizes[b]+sizes[k])*d[b][k]*d[b][k] - sizes[k]*d[a][b]*d[a][b]
				d[a][k] = math.Sqrt(squares / (sizes[a] + sizes[b] + sizes[k]))
				d[k][a] = d[a][k]
			}
		}
		trees[a], sizes[a] = &Tree{Left: trees[a], Right: trees[b], Height: d[a][b]}, sizes[a]+sizes[b]
	}
	return trees[0]
}
