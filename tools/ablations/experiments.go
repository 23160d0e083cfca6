package main

import (
	"seelatch/internal/ablation"
	"seelatch/internal/model"
)

// experiment is one training, and what the paper reports for it.
type experiment struct {
	set, name       string
	settings        ablation.Settings
	photos          int // of each category; 0 for all
	paper, paperAUC string
	parts           []part
}

// part scores the same pack by some of its terms.
type part struct {
	name  string
	terms []int
	paper string
}

var experiments = []experiment{
	{set: "caltech101", name: "three scales (the preset)", paper: "60.7"},
	{set: "caltech101", name: "one scale", settings: ablation.Settings{Scales: []int{0}}, paper: "58.8", parts: []part{
		{"bag", []int{model.Context}, "35.3"},
		{"no context", []int{model.Compositions, model.Pairs}, "54.2"},
	}},
	{set: "caltech101", name: "separate weights, as printed", settings: ablation.Settings{Separate: true}, paper: "60.7"},
	{set: "caltech101", name: "300 words", settings: ablation.Settings{Words: 300}, paper: "61.3"},
	{set: "caltech101", name: "half scale, colour", settings: ablation.Settings{Scales: []int{1}}, paper: "56.3"},
	{set: "caltech101", name: "half scale, grey", settings: ablation.Settings{Scales: []int{1}, Grey: true}, paper: "about 2 less"},
	{set: "caltech101", name: "15 photos", photos: 15, paper: "a graph only"},
	{set: "caltech101", name: "5 photos", photos: 5, paper: "a graph only"},
	{set: "voc10", name: "the preset", paper: "46.3", paperAUC: "66 to 96"},
}
