package main

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"golang.org/x/image/draw"

	"seelatch/tools/internal/photo"
)

const (
	sampleFrames      = 4
	shortRun, longRun = sampleFrames, 5 * sampleFrames
)

// instructions counts what the arm64 daemon spends on a 640x480 frame, in millions, with the icount tool that lies
// beside the data folder. The difference of two runs leaves out starting up and decoding.
func instructions(folder string, most float64) check {
	return func(b *bench, pack string) ([]figure, error) {
		frames, err := cameraSized(filepath.Join(b.data, folder), b.scratch)
		if err != nil {
			return nil, err
		}
		var counts [2]float64
		for i, n := range []int{shortRun, longRun} {
			_, log, err := run(filepath.Join(b.data, "..", "tools", "icount"), arm64Daemon, "bench", "--pack", pack, "--source", frames,
				"--frames", strconv.Itoa(n), "--no-reuse", "--threads", "1")
			if err != nil {
				return nil, err
			}
			count := regexp.MustCompile(`(?m)^insns (\d+)$`).FindSubmatch(log)
			if count == nil {
				return nil, fmt.Errorf("icount printed no count: %q", log)
			}
			counts[i], _ = strconv.ParseFloat(string(count[1]), 64) // only digits
		}
		millions := (counts[1] - counts[0]) / (longRun - shortRun) / 1e6
		return []figure{{"arm64 instructions a frame", fmt.Sprintf("at most %v million", most), fmt.Sprintf("%.1f million", millions), millions > 0 && millions <= most}}, nil
	}
}

// cameraSized writes a few of a folder's photos, stretched to 640x480, into a new folder.
func cameraSized(folder, scratch string) (string, error) {
	tree, err := photo.Walk(folder)
	if err != nil {
		return "", err
	}
	if len(tree.Photos) == 0 {
		return "", fmt.Errorf("%s holds no photos", folder)
	}
	frames, err := os.MkdirTemp(scratch, "frames")
	if err != nil {
		return "", err
	}
	for i := range sampleFrames {
		picture, err := photo.Read(filepath.Join(folder, tree.Photos[i*len(tree.Photos)/sampleFrames]))
		if err != nil {
			return "", err
		}
		frame := image.NewRGBA(image.Rect(0, 0, 640, 480))
		draw.BiLinear.Scale(frame, frame.Rect, picture, picture.Rect, draw.Src, nil)
		if err := photo.WriteJPEG(filepath.Join(frames, fmt.Sprint(i, ".jpg")), frame); err != nil {
			return "", err
		}
	}
	return frames, nil
}
