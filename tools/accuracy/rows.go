package main

import "seelatch/tools/internal/pinlog"

// A row is one promise: a pack, and what it must show.
type row struct {
	lesson lesson
	check  check
	slow   bool // left out by --quick
}

// lesson is how a pack is taught. Rows with the same lesson share the pack. A row with none gets no pack.
type lesson struct {
	folder string // under the data folder
	flags  string // of seelatch train
}

var hallway = lesson{folder: "hallway/train"}

// The frames in which each visitor is in view, model-labelled.
var visits = []pinlog.Span{{From: 24, To: 148}, {From: 201, To: 480}, {From: 514, To: 638}}

var rows = []row{
	{lesson: hallway, check: switches(native, "hallway/frames", "person", visits)},
	{lesson: hallway, check: switches(arm64, "hallway/frames", "person", visits)},
	{lesson: lesson{folder: "components/train"}, check: scores("components/test", top1(98), auc(99.5))},
	{lesson: lesson{"catflap/train", "--ignore-boxes"}, check: scores("catflap/test", auc(99))},
	{lesson: lesson{folder: "catflap/train"}, check: scores("catflap/test", ap(90))},
	{lesson: lesson{folder: "boards/train"}, check: scores("boards/test", ap(68))},
	{lesson: lesson{folder: "caltech101/train"}, check: scores("caltech101/test", top1(62)), slow: true},
	{lesson: hallway, check: instructions("hallway/train/person", 43)},
	{lesson: lesson{folder: "catflap/train"}, check: instructions("catflap/train/head", 43)},
	{check: passes("kernel camera and GPIO, arm64", "test-vm"), slow: true},
}
