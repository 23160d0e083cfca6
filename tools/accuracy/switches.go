package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seelatch/tools/internal/pinlog"
)

// daemon is one build of seelatchd, with the words that start it.
type daemon struct {
	name    string
	command []string
}

const arm64Daemon = "bin/linux-arm64/seelatchd"

var (
	native = daemon{"native", []string{"bin/seelatchd"}}
	arm64  = daemon{"arm64 in QEMU", []string{"qemu-aarch64", arm64Daemon}}
)

const (
	framesPerSecond     = 10
	onWithin, offWithin = 2.5, 3.0 // seconds
)

// switches replays a folder through the daemon. Its pin must follow the visits, and nothing else.
func switches(d daemon, folder, category string, visits []pinlog.Span) check {
	return func(b *bench, pack string) ([]figure, error) {
		output, _, err := run(slices.Concat(d.command, []string{"--pack", pack, "--source", filepath.Join(b.data, folder),
			"--fps", strconv.Itoa(framesPerSecond), "--pin", category + "=GPIO17", "--dry-run"})...)
		if err != nil {
			return nil, err
		}
		spans, err := pinlog.Spans(output)
		if err != nil {
			return nil, err
		}
		return judge(d.name, spans, visits), nil
	}
}

func judge(build string, spans, visits []pinlog.Span) []figure {
	times := figure{"times on, " + build, fmt.Sprint("exactly ", len(visits)), strconv.Itoa(len(spans)), len(spans) == len(visits)}
	if !times.met {
		times.measured += fmt.Sprint(", in frames ", spans)
		return []figure{times}
	}
	lag := func(name string, most float64, edge func(pinlog.Span) int) figure {
		var lags []string
		met := true
		for i, visit := range visits {
			seconds := float64(edge(spans[i])-edge(visit)) / framesPerSecond
			lags, met = append(lags, fmt.Sprintf("%+.1f", seconds)), met && -most <= seconds && seconds <= most
		}
		return figure{name + ", " + build, fmt.Sprintf("within %v s", most), strings.Join(lags, " ") + " s", met}
	}
	return []figure{
		times,
		lag("on after arrival", onWithin, func(s pinlog.Span) int { return s.From }),
		lag("off after exit", offWithin, func(s pinlog.Span) int { return s.To }),
	}
}
