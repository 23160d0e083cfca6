package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"

	"seelatch/engine"
	"seelatch/modelpack"
)

// programSize notices when the linker can no longer drop unused methods, which adds a quarter.
func programSize(path string, megabytes float64) check {
	return func(*bench, string) ([]figure, error) {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		return []figure{atMost(path, float64(info.Size())/1e6, megabytes, "MB")}, nil
	}
}

func packSize(kilobytes float64) check {
	return func(_ *bench, pack string) ([]figure, error) {
		info, err := os.Stat(pack)
		if err != nil {
			return nil, err
		}
		return []figure{atMost("pack", float64(info.Size())/1000, kilobytes, "KB")}, nil
	}
}

// workingMemory is what a detector holds after a 640×480 frame, besides its pack.
func workingMemory(megabytes float64) check {
	return func(_ *bench, path string) ([]figure, error) {
		pack, err := modelpack.Load(path)
		if err != nil {
			return nil, err
		}
		frame := image.NewYCbCr(image.Rect(0, 0, 640, 480), image.YCbCrSubsampleRatio422)
		heap := func() float64 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.GC() // a pool is emptied only by the second
			runtime.ReadMemStats(&stats)
			return float64(stats.HeapAlloc) / 1e6
		}
		before, detector := heap(), engine.New(pack, engine.Options{})
		detector.Detect(frame)
		after := heap()
		detector.Detect(frame) // keeps both alive until here
		return []figure{atMost("engine's working memory", after-before, megabytes, "MB")}, nil
	}
}

// residentMemory runs a copy of the daemon that has just been written, and then one that is read from disk, as after a boot.
// Recent kernels cache a new file in large blocks, and count a whole block as resident once a byte of it is used.
func residentMemory(folder string, megabytes float64) check {
	return func(b *bench, pack string) ([]figure, error) {
		program := filepath.Join(b.scratch, "seelatchd")
		replay := []string{program, "--pack", pack, "--source", filepath.Join(b.data, folder)}
		_, _, copyErr := run("dd", "if="+native.command[0], "of="+program, "bs=4M", "conv=fsync")
		modeErr := os.Chmod(program, 0o700)
		written, writtenErr := costOf(replay...)
		_, _, dropErr := run("dd", "if="+program, "iflag=nocache", "count=0")
		read, readErr := costOf(replay...)
		return []figure{
			atMost("daemon's peak resident memory", read.megabytes, megabytes, "MB"),
			noted("the same, from a file just written", written.megabytes, "MB"),
		}, errors.Join(copyErr, modeErr, writtenErr, dropErr, readErr)
	}
}

// trains teaches a pack of its own, so that there is a run to measure.
func trains(folder string, seconds, megabytes float64) check {
	return func(b *bench, _ string) ([]figure, error) {
		c, err := costOf("bin/seelatch", "train", filepath.Join(b.data, folder), "-o", filepath.Join(b.scratch, "timed.pack"))
		return []figure{atMost("training "+folder, c.seconds, seconds, "s"), atMost("its peak memory", c.megabytes, megabytes, "MB")}, err
	}
}

// scales teaches a flat folder of photos and their VOC files, and then several copies of it together.
func scales(folder string, times int) check {
	return func(b *bench, _ string) ([]figure, error) {
		source, copies := filepath.Join(b.data, folder), filepath.Join(b.scratch, "copies")
		for n := range times {
			if err := copyApart(source, filepath.Join(copies, fmt.Sprint("copy", n)), n); err != nil {
				return nil, err
			}
		}
		small, smallErr := costOf("bin/seelatch", "train", source, "-o", filepath.Join(b.scratch, "timed.pack"))
		large, largeErr := costOf("bin/seelatch", "train", copies, "-o", filepath.Join(b.scratch, "timed.pack"))
		name := fmt.Sprint(times, " times ", folder)
		return []figure{
			{name: "training " + folder, measured: small.String(), met: true},
			{name: "training " + name, measured: large.String(), met: true},
			atMost("time for "+name, large.seconds/small.seconds, float64(times), "times"),
			atMost("memory for "+name, large.megabytes/small.megabytes, float64(times), "times"),
		}, errors.Join(smallErr, largeErr)
	}
}

// copyApart gives each file a tail of spaces, since photos with the same content count once.
func copyApart(from, to string, n int) error {
	files, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	parent := filepath.Dir(to)
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(from, file.Name()))
		if err == nil {
			err = os.WriteFile(to+"-"+file.Name(), fmt.Appendf(data, "%*s", n, ""), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
