package main

import "seelatch/tools/internal/pinlog"

const noReuse = "--no-reuse"

var (
	hallway = training{folder: "hallway/train"}
	catflap = training{folder: "catflap/train"}
	boards  = training{folder: "boards/train"}
	raccoon = training{folder: "raccoon/train"}
	voc     = training{folder: "voc10/train"}
)

func (l training) labelsOnly() training { return training{l.folder, "--ignore-boxes"} }

const visitors = "hallway/frames"

// The frames in which each visitor is in view, model-labelled.
var visits = []pinlog.Span{{From: 24, To: 148}, {From: 201, To: 480}, {From: 514, To: 638}}

func suite(name, preset string) []row {
	switch name {
	case "speed":
		return speedRows()
	case "guard":
		return guardRows()
	}
	return append(floorRows(), goalRows(preset)...)
}

// floorRows are what every change must keep.
func floorRows() []row {
	return []row{
		{training: hallway, check: switches("native", native, asItIs(visitors))},
		{training: hallway, check: switches("arm64 in QEMU", arm64, asItIs(visitors))},
		{training: hallway, check: staysQuiet("voc10/test", 2)},
		{training: hallway, check: staysQuiet("boards/test", 2)},
		{training: training{folder: "components/train"}, check: scores("components/test", top1(98), auc(99.5))},
		{training: catflap.labelsOnly(), check: scores("catflap/test", auc(99), ap(90))},
		{training: catflap, check: scores("catflap/test", ap(95))},
		{training: boards, check: scores("boards/test", ap(68))},
		{training: boards.labelsOnly(), check: scores("boards/test", ap(45))},
	}
}

func goalRows(preset string) []row {
	caltech := top1(68)
	if preset == "accurate" {
		caltech = top1(74)
	}
	return slow([]row{
		{training: hallway, check: switches("half as bright", native, disturbed(brightness(0.5)))},
		{training: hallway, check: switches("1.5 times as bright", native, disturbed(brightness(1.5)))},
		{training: hallway, check: switches("with noise", native, disturbed(noise))},
		{training: hallway, check: switches("shifted", native, disturbed(shift))},
		{training: catflap, check: calibration("catflap/test")},
		{training: boards, check: scores("boards/test", ap(78))},
		{training: boards, check: calibration("boards/test")},
		{training: boards.labelsOnly(), check: calibration("boards/test")},
		{training: training{folder: "boards/train-5-boxes"}, check: scores("boards/test", ap(62))},
		{training: raccoon.labelsOnly(), check: scores("raccoon/test", auc(91), ap(42))},
		{training: raccoon.labelsOnly(), check: calibration("raccoon/test")},
		{training: raccoon, check: scores("raccoon/test", ap(58))},
		{training: raccoon, check: calibration("raccoon/test")},
		{training: voc.labelsOnly(), check: scores("voc10/test", auc(84), ap(8))},
		{training: voc.labelsOnly(), check: calibration("voc10/test")},
		{training: voc, check: scores("voc10/test", ap(24))},
		{training: voc, check: calibration("voc10/test")},
		{training: training{folder: "caltech101/train"}, check: scores("caltech101/test", caltech)},
		{check: passes("kernel camera and GPIO, arm64", "test-vm")},
	})
}

func slow(rows []row) []row {
	for i := range rows {
		rows[i].slow = true
	}
	return rows
}
