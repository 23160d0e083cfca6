package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

func run(words ...string) (stdout, stderr []byte, err error) {
	var log bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Stderr = &log
	stdout, err = command.Output()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w: %s", words[0], err, bytes.TrimSpace(log.Bytes()))
	}
	return stdout, log.Bytes(), nil
}

// cost is what one run of a program took.
type cost struct{ seconds, processorSeconds, megabytes float64 }

func (c cost) String() string {
	return fmt.Sprintf("%.1f s, %.0f s of CPU, %.0f MB", c.seconds, c.processorSeconds, c.megabytes)
}

var peakResident = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// costOf reads the peak memory from Linux while the program runs, because the one that wait returns includes its parent's.
func costOf(words ...string) (c cost, err error) {
	var log bytes.Buffer
	command, start := exec.Command(words[0], words[1:]...), time.Now()
	command.Stderr = &log
	if err := command.Start(); err != nil {
		return c, err
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for {
		select {
		case err := <-done:
			if err != nil {
				return c, fmt.Errorf("%s: %w: %s", words[0], err, bytes.TrimSpace(log.Bytes()))
			}
			c.seconds, c.processorSeconds = time.Since(start).Seconds(), (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
			return c, nil
		case <-time.After(20 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid)) // it may just have ended
			if peak := peakResident.FindSubmatch(status); peak != nil {
				kilobytes, _ := strconv.ParseFloat(string(peak[1]), 64) // only digits
				c.megabytes = kilobytes * 1024 / 1e6
			}
		}
	}
}
