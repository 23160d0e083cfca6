package main

import (
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// experiment is one training, and what the paper reports for it.
type experiment struct {
	set, name       string
	override        params.Override
	photos          int // of each category; 0 for all
	paper, paperAUC string
	parts           []part
}

// part scores the same pack by some of its terms.
type part struct {
	name  string
	terms []int       // each at its mean fitted weight
	fixed model.Terms // the weights of other terms
	paper string
}

// relevant is how many compositions, and how many pairs, Eq. 16 sums over on three scales. The terms are their means.
const relevant = 60

func oneScale(halvings int, grey bool) params.Override {
	return func(p *params.Params) { p.Paper.Harris.Scales, p.Paper.Harris.Grey = []int{halvings}, grey }
}

// separate has fewer landmarks, since single compositions are many more rows.
func separate(p *params.Params) {
	k := &p.Paper.One.Kernels
	k.Separate, k.ShapeLandmarks, k.Ridge = true, 128, 0.3
}

var experiments = []experiment{
	{set: "caltech101", name: "three scales (the preset)", paper: "60.7"},
	{set: "caltech101", name: "one scale", override: oneScale(0, false), paper: "58.8", parts: []part{
		{name: "bag", fixed: model.Terms{model.Context: 1}, paper: "35.3"},
		{name: "no context", terms: []int{model.Compositions, model.Pairs}, paper: "54.2"},
	}},
	{set: "caltech101", name: "separate classifiers", override: separate, paper: "60.7", parts: []part{
		{name: "plain sum", fixed: model.Terms{model.Context: 1.0 / relevant, model.Compositions: 1, model.Pairs: 1}, paper: "60.7"},
	}},
	{set: "caltech101", name: "300 words", override: func(p *params.Params) { p.Paper.Words = 300 }, paper: "61.3"},
	{set: "caltech101", name: "half scale, colour", override: oneScale(1, false), paper: "56.3"},
	{set: "caltech101", name: "half scale, grey", override: oneScale(1, true), paper: "about 2 less"},
	{set: "caltech101", name: "15 photos", photos: 15, paper: "a graph only"},
	{set: "caltech101", name: "5 photos", photos: 5, paper: "a graph only"},
	{set: "voc10", name: "the preset", paper: "46.3", paperAUC: "66 to 96"},
}
