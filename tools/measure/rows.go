package main

import "seelatch/tools/internal/pinlog"

const noReuse = "--no-reuse"

var (
	hallway = lesson{folder: "hallway/train"}
	catflap = lesson{folder: "catflap/train"}
	boards  = lesson{folder: "boards/train"}
	raccoon = lesson{folder: "raccoon/train"}
	voc     = lesson{folder: "voc10/train"}
)

func (l lesson) labelsOnly() lesson { return lesson{l.folder, "--ignore-boxes"} }

const visitors = "hallway/frames"

// The frames in which each visitor is in view, model-labelled.
var visits = []pinlog.Span{{From: 24, To: 148}, {From: 201, To: 480}, {From: 514, To: 638}}

func suite(name, preset string) []row {
	switch name {
	case "speed":
		return speedRows()
	case "guard":
		return []row{guard("no reuse", arm64, 26.27, noReuse), guard("with reuse", arm64, 22.14), guard("no reuse", armv7, 277.56, noReuse)}
	}
	return append(floorRows(), goalRows(preset)...)
}

// floorRows are what every change must keep.
func floorRows() []row {
	return []row{
		{lesson: hallway, check: switches("native", native, asItIs(visitors))},
		{lesson: hallway, check: switches("arm64 in QEMU", arm64, asItIs(visitors))},
		{lesson: hallway, check: staysQuiet("voc10/test", 2)},
		{lesson: hallway, check: staysQuiet("boards/test", 2)},
		{lesson: lesson{folder: "components/train"}, check: scores("components/test", top1(98), auc(99.5))},
		{lesson: catflap.labelsOnly(), check: scores("catflap/test", auc(99))},
		{lesson: catflap, check: scores("catflap/test", ap(95))},
		{lesson: boards, check: scores("boards/test", ap(68))},
		{lesson: boards.labelsOnly(), check: scores("boards/test", ap(45))},
	}
}

func goalRows(preset string) []row {
	caltech := top1(68)
	if preset == "accurate" {
		caltech = top1(74)
	}
	return slow([]row{
		{lesson: hallway, check: switches("half as bright", native, disturbed(brightness(0.5)))},
		{lesson: hallway, check: switches("1.5 times as bright", native, disturbed(brightness(1.5)))},
		{lesson: hallway, check: switches("with noise", native, disturbed(noise))},
		{lesson: hallway, check: switches("shifted", native, disturbed(shift))},
		{lesson: catflap, check: calibration("catflap/test")},
		{lesson: boards, check: scores("boards/test", ap(78))},
		{lesson: boards, check: calibration("boards/test")},
		{lesson: boards.labelsOnly(), check: calibration("boards/test")},
		{lesson: lesson{folder: "boards/train-5-boxes"}, check: scores("boards/test", ap(62))},
		{lesson: raccoon.labelsOnly(), check: scores("raccoon/test", auc(91), ap(42))},
		{lesson: raccoon.labelsOnly(), check: calibration("raccoon/test")},
		{lesson: raccoon, check: scores("raccoon/test", ap(58))},
		{lesson: raccoon, check: calibration("raccoon/test")},
		{lesson: voc.labelsOnly(), check: scores("voc10/test", auc(84), ap(8))},
		{lesson: voc.labelsOnly(), check: calibration("voc10/test")},
		{lesson: voc, check: scores("voc10/test", ap(24))},
		{lesson: voc, check: calibration("voc10/test")},
		{lesson: lesson{folder: "caltech101/train"}, check: scores("caltech101/test", caltech)},
		{check: passes("kernel camera and GPIO, arm64", "test-vm")},
	})
}

func speedRows() []row {
	heads, circuits := cameraSized("catflap/test"), cameraSized("boards/test")
	return append([]row{
		{lesson: catflap, check: instructions("no reuse", arm64, heads, 21, noReuse)},
		{lesson: boards, check: instructions("no reuse", arm64, circuits, 32, noReuse)},
		{lesson: hallway, check: instructions("a visit", arm64, stretch(visitors, 160, 259), 7)},
		{lesson: hallway, check: instructions("an empty room", arm64, stretch(visitors, 160, 195), 2)},
		{lesson: catflap, check: reuseOverhead(heads, 5)},
		{lesson: hallway, check: reuseAgrees("as recorded", asItIs(visitors), 2)},
		{lesson: hallway, check: reuseAgrees("with noise", disturbed(noise), 2)},
		{lesson: catflap, check: instructions("no reuse", armv7, heads, 0, noReuse)},
		{lesson: catflap, check: race(heads, 1.5, 1.6)},
		{lesson: boards, check: race(circuits, 0, 1.6)},
		{lesson: catflap, check: profile(heads)},
		{lesson: boards, check: profile(circuits)},
		{lesson: hallway, check: residentMemory(visitors, 24)},
		{lesson: catflap, check: workingMemory(4)},
		{lesson: boards, check: workingMemory(4)},
		{lesson: catflap, check: packSize(128)},
		{check: trains(hallway.folder, 20, 2000)},
	}, slow([]row{
		{lesson: voc, check: packSize(400)},
		{check: trains(voc.folder, 300, 2000)},
		{check: trains("caltech101/train", 900, 2000)},
		{check: scales(voc.folder, 10)},
	})...)
}

func slow(rows []row) []row {
	for i := range rows {
		rows[i].slow = true
	}
	return rows
}
