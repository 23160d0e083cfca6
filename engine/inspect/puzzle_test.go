package inspect

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"seelatch/internal/model"
)

// voting returns a composition that has the same log odds everywhere.
func voting(logOdds, value float32, at position) composition {
	p := composition{position: at, values: []float32{value}, votes: votes{spacing: 1.0 / model.GridSide}}
	for cell := range p.votes.cells {
		p.votes.cells[cell] = logOdds
	}
	return p
}

// Eq. 24. The posteriors are ¾ and ¼.
func TestSamplesFollowThePosterior(t *testing.T) {
	likely, unlikely := voting(float32(math.Log(3)), 0, middle), voting(-float32(math.Log(3)), 0, middle)
	r, share := rand.New(rand.NewPCG(1, 1)), float32(0)
	for range 4000 {
		if sample([]tile{{composition: &unlikely}, {composition: &likely}}, middle, r).composition == &likely {
			share += 1.0 / 4000
		}
	}
	wantNear(t, "the likelier one's share of the draws", share, 0.75)
}

func TestATileClimbsAQuarterStepAtMost(t *testing.T) {
	p := voting(0, 0, middle)
	for cell := range p.votes.cells {
		p.votes.cells[cell] = float32(cell % model.GridSide)
	}
	moved := ascend(tile{composition: &p, at: middle, logOdds: p.votes.logOdds(middle)}).at.minus(middle)
	wantNear(t, "the shift to the right, in steps", moved.x/puzzleStep, 0.25)
	wantNear(t, "the shift downwards", moved.y/puzzleStep, 0)
}

// Eq. 25. Two photos have a match for the given composition, each with another composition two steps to its right.
func TestCompletionKeepsTheLikeliestAtEachOffset(t *testing.T) {
	left, right := position{0.5 - 2*puzzleStep, 0.5}, position{2 * puzzleStep, 0}
	s := &Study{explainer: &gridExplainer{}, exemplars: []exemplar{
		{objectView: objectView{compositions: []composition{voting(0, 1, left), voting(2, 7, left.plus(right))}}},
		{objectView: objectView{compositions: []composition{voting(0, 1, middle), voting(5, 8, middle.plus(right))}}},
	}}
	given := voting(0, 1, position{})
	given.votes.cells[model.GridSide] = 3 // it votes more for the left
	placed, at := s.complete(tile{composition: &given})
	if at != left || len(placed) != 2 || !slices.ContainsFunc(placed, func(l tile) bool { return l.values[0] == 8 && l.at.within(1e-4, middle) }) {
		t.Errorf("the given piece lies at %v among %+v", at, placed)
	}
}
