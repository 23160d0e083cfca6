package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
)

var instructionCount = regexp.MustCompile(`(?m)^insns (\d+)$`)

// millions counts what an emulated daemon spends on a frame. The difference of two runs, which is one pass over
// the frames, leaves out starting up and decoding.
func (d daemon) millions(pack, folder string, flags ...string) (float64, error) {
	frames, err := os.ReadDir(folder)
	if err != nil {
		return 0, err
	}
	var counts [2]float64
	for i, n := range []int{1, 1 + len(frames)} {
		_, log, err := run(slices.Concat([]string{"tools/measure/icount"}, d.command,
			[]string{"bench", "--pack", pack, "--source", folder, "--frames", strconv.Itoa(n), "--threads", "1"}, flags)...)
		if err != nil {
			return 0, err
		}
		count := instructionCount.FindSubmatch(log)
		if count == nil {
			return 0, fmt.Errorf("icount printed no count: %q", log)
		}
		counts[i], _ = strconv.ParseFloat(string(count[1]), 64) // only digits
	}
	if counts[1] <= counts[0] {
		return 0, fmt.Errorf("the longer run took fewer instructions: %v", counts)
	}
	return (counts[1] - counts[0]) / float64(len(frames)) / 1e6, nil
}

// instructions has no target if most is 0.
func instructions(name string, d daemon, frames footage, most float64, flags ...string) check {
	return func(b *bench, pack string) ([]figure, error) {
		folder, err := frames(b)
		if err != nil {
			return nil, err
		}
		millions, err := d.millions(pack, folder, flags...)
		if name := d.name + " instructions a frame, " + name; most > 0 {
			return []figure{atMost(name, millions, most, "million")}, err
		}
		return []figure{noted(d.name+" instructions a frame, "+name, millions, "million")}, err
	}
}

// reuseOverhead is what watching for changes costs when everything changes.
func reuseOverhead(frames footage, most float64) check {
	return func(b *bench, pack string) ([]figure, error) {
		folder, err := frames(b)
		if err != nil {
			return nil, err
		}
		without, err := arm64.millions(pack, folder, noReuse)
		if err != nil {
			return nil, err
		}
		with, err := arm64.millions(pack, folder)
		return []figure{atMost("a fully changed frame, over no reuse", 100*(with/without-1), most, "%")}, err
	}
}

// guard allows a stored pack 5% more instructions than it was last measured to take.
func guard(name string, d daemon, measured float64, flags ...string) row {
	return row{check: func(b *bench, _ string) ([]figure, error) {
		return instructions(name, d, drawn, float64(int(measured*105))/100, flags...)(b, "engine/testdata/format1/default.pack")
	}}
}
