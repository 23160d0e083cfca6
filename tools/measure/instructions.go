package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

var instructionCount = regexp.MustCompile(`(?m)^insns (\d+)$`)

// meter counts what an emulated daemon spends on a frame. It takes the difference of a run of one frame and a run
// with a pass over all frames more, which leaves out starting up.
type meter struct {
	daemon
	arguments func(b *bench, folder string, frames int) ([]string, error)
}

// detection leaves out decoding.
func detection(d daemon) meter {
	return meter{d, func(_ *bench, folder string, frames int) ([]string, error) {
		return []string{"bench", "--source", folder, "--frames", strconv.Itoa(frames)}, nil
	}}
}

// wholeDaemon is from a frame's bytes to its events.
func wholeDaemon(d daemon) meter {
	return meter{d, func(b *bench, folder string, frames int) ([]string, error) {
		replay, err := looped(b, folder, frames)
		return []string{"--source", replay}, err
	}}
}

func (m meter) millions(b *bench, pack, folder string, flags ...string) (float64, error) {
	frames, err := os.ReadDir(folder)
	if err != nil {
		return 0, err
	}
	var counts [2]float64
	for i, n := range []int{1, 1 + len(frames)} {
		arguments, err := m.arguments(b, folder, n)
		if err != nil {
			return 0, err
		}
		_, log, err := run(slices.Concat([]string{"tools/measure/icount"}, m.command, arguments, []string{"--pack", pack, "--threads", "1"}, flags)...)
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
func instructions(name string, m meter, frames footage, most float64, flags ...string) check {
	return func(b *bench, pack string) ([]figure, error) {
		folder, err := frames(b)
		if err != nil {
			return nil, err
		}
		millions, err := m.millions(b, pack, folder, flags...)
		name := m.name + " instructions a frame, " + name
		if most > 0 {
			return []figure{atMost(name, millions, most, "million")}, err
		}
		return []figure{noted(name, millions, "million")}, err
	}
}

// reuseOverhead is what watching for changes costs when everything changes.
func reuseOverhead(frames footage, most float64) check {
	return func(b *bench, pack string) ([]figure, error) {
		folder, err := frames(b)
		if err != nil {
			return nil, err
		}
		without, err := detection(arm64).millions(b, pack, folder, noReuse)
		if err != nil {
			return nil, err
		}
		with, err := detection(arm64).millions(b, pack, folder)
		return []figure{atMost("a fully changed frame, over no reuse", 100*(with/without-1), most, "%")}, err
	}
}

// growth teaches packs from the first few category folders of a set, and counts a frame's instructions with each.
func growth(set string, frames footage, categories ...int) check {
	return func(b *bench, _ string) (figures []figure, err error) {
		source, pathErr := filepath.Abs(filepath.Join(b.data, set))
		folders, listErr := os.ReadDir(source)
		if err := errors.Join(pathErr, listErr); err != nil || len(folders) <= slices.Max(categories) {
			return nil, fmt.Errorf("%s has too few folders: %w", set, err)
		}
		for _, count := range categories {
			few, err := os.MkdirTemp(b.scratch, "few")
			// The last folder stands in for the background.
			err = errors.Join(err, os.Symlink(filepath.Join(source, folders[len(folders)-1].Name()), filepath.Join(few, "background")))
			for _, folder := range folders[:count] {
				err = errors.Join(err, os.Symlink(filepath.Join(source, folder.Name()), filepath.Join(few, folder.Name())))
			}
			if err == nil {
				_, err = b.teach(few, few+".pack", "--size=320")
			}
			if err != nil {
				return nil, err
			}
			more, err := instructions(fmt.Sprint(count, " categories"), detection(arm64), frames, 0, noReuse)(b, few+".pack")
			if err != nil {
				return nil, err
			}
			figures = append(figures, more...)
		}
		return figures, nil
	}
}
