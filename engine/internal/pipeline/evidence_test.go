package pipeline

import (
	"math"
	"testing"

	"seelatch/internal/geom"
	"seelatch/internal/model"
)

func TestADroppedBoxPullsOnTheKeptOneByItsOdds(t *testing.T) {
	plain := model.Category{InBox: model.Calibration{Weights: model.Terms{model.Vote: 1}}}
	m := &model.Model{Categories: []model.Category{plain, plain}, Search: model.Search{NMSIoU: 0.3, VotingIoU: 0.4, Inside: 0.7}}
	at := func(category int, left float32, odds float64) Candidate {
		return Candidate{Category: category, Box: geom.Box{Left: left, Right: left + 0.3, Bottom: 0.5}, Terms: model.Terms{model.Vote: float32(math.Log(odds))}}
	}
	got := Decide([]Candidate{at(0, 0.18, 1), at(0, 0.6, 2), at(1, 0.14, 2.5), at(0, 0.1, 3)}, m)
	want := []Candidate{at(0, 0.12, 3), at(1, 0.14, 2.5), at(0, 0.6, 2)}
	if len(got) != len(want) {
		t.Fatalf("kept %v, want %v", got, want)
	}
	for i := range want {
		if got[i].Terms != want[i].Terms || got[i].Box.IoU(want[i].Box) < 0.999 {
			t.Errorf("kept %v, want %v", got[i], want[i])
		}
	}
}
