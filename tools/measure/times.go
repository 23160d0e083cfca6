package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// turns is how often rivals are timed, one after the other. The best time of each counts, since noise only ever adds.
const turns = 5

type timing struct {
	Milliseconds float64 `json:"ms_per_frame"`
	Allocations  float64 `json:"allocs_per_frame"`
}

func timeDaemon(program, pack, folder string, threads int) (t timing, err error) {
	output, _, err := run(program, "bench", "--pack", pack, "--source", folder, "--frames", "300", noReuse, "--threads", strconv.Itoa(threads))
	if err == nil {
		err = json.Unmarshal(output, &t)
	}
	return t, err
}

// peer runs the neural detector.
type peer struct {
	name    string
	command []string
}

// choosePeer takes ONNX Runtime if the Python that PYTHON names has it, and OpenCV if not.
func choosePeer(b *bench) (peer, error) {
	network, python := filepath.Join(b.data, "peers", "yolo-fastestv2.onnx"), cmp.Or(os.Getenv("PYTHON"), "python3")
	if _, _, err := run(python, "-c", "import onnxruntime"); err == nil {
		return peer{"ONNX Runtime", []string{python, "tools/measure/peer/onnxruntime_peer.py", network}}, nil
	}
	program := filepath.Join(b.scratch, "peer")
	if _, _, err := run("env", "CGO_ENABLED=1", "GOFLAGS=", "go", "build", "-tags", "nodynamic,opencv", "-o", program, "./tools/measure/peer"); err != nil {
		return peer{}, fmt.Errorf("install ONNX Runtime for Python, or OpenCV: %w", err)
	}
	return peer{"OpenCV DNN", []string{"env", "OPENCV_FOR_THREADS_NUM=1", program, network}}, nil
}

func (p peer) time() (float64, error) {
	output, _, err := run(p.command...)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
}

// race times the native daemon against itself on two threads and in plain Go, and against the peer.
func race(frames footage, overPeer, overOneThread float64) check {
	return func(b *bench, pack string) ([]figure, error) {
		folder, framesErr := frames(b)
		rival, peerErr := choosePeer(b)
		plain := filepath.Join(b.scratch, "plain")
		_, _, plainErr := run("go", "build", "-tags", "nodynamic,purego", "-o", plain, "./cmd/seelatchd")
		if err := errors.Join(framesErr, peerErr, plainErr); err != nil {
			return nil, err
		}
		var one, two, theirs []float64
		var allocations float64
		for range turns {
			first, err1 := timeDaemon(native.command[0], pack, folder, 1)
			second, err2 := timeDaemon(native.command[0], pack, folder, 2)
			third, err3 := rival.time()
			if err := errors.Join(err1, err2, err3); err != nil {
				return nil, err
			}
			one, two, theirs = append(one, first.Milliseconds), append(two, second.Milliseconds), append(theirs, third)
			allocations = max(allocations, first.Allocations, second.Allocations)
		}
		slow, err := timeDaemon(plain, pack, folder, 1)
		return []figure{
			noted("a frame on one thread", slices.Min(one), "ms"),
			noted("Yolo-FastestV2 in "+rival.name, slices.Min(theirs), "ms"),
			target("as fast as that", slices.Min(theirs)/slices.Min(one), overPeer),
			target("two threads against one", slices.Min(one)/slices.Min(two), overOneThread),
			noted("a frame in plain Go", slow.Milliseconds, "ms"),
			atMost("allocations a frame", allocations, 0, ""),
		}, err
	}
}

// raceFromJPEG times a whole replay, with decoding, against the peer's network alone.
func raceFromJPEG(frames footage, flags ...string) check {
	const count = 300
	return func(b *bench, pack string) ([]figure, error) {
		folder, framesErr := frames(b)
		short, shortErr := looped(b, folder, 1)
		long, longErr := looped(b, folder, 1+count)
		rival, peerErr := choosePeer(b)
		if err := errors.Join(framesErr, shortErr, longErr, peerErr); err != nil {
			return nil, err
		}
		replay := slices.Concat(native.command, flags, []string{"--pack", pack, "--threads", "1", "--source"})
		var starts, runs, theirs []float64
		for range turns {
			first, err1 := costOf(append(replay, short)...)
			second, err2 := costOf(append(replay, long)...)
			third, err3 := rival.time()
			if err := errors.Join(err1, err2, err3); err != nil {
				return nil, err
			}
			starts, runs, theirs = append(starts, first.seconds), append(runs, second.seconds), append(theirs, third)
		}
		return []figure{
			noted("a frame from JPEG, the whole daemon", (slices.Min(runs)-slices.Min(starts))*1000/count, "ms"),
			noted("Yolo-FastestV2 in "+rival.name, slices.Min(theirs), "ms"),
		}, nil
	}
}

// target has none if least is 0.
func target(name string, times, least float64) figure {
	if least == 0 {
		return noted(name, times, "times")
	}
	return atLeast(name, times, least, "times")
}
