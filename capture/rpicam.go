package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	boardFile = "/proc/device-tree/compatible"
	// rpicamStartFactor stretches the timeout for the first frame, as libcamera is slow to start on a small Pi.
	rpicamStartFactor = 5
)

// rpicamControls are the options of rpicam-vid that change the picture and leave its byte layout alone.
var rpicamControls = []string{
	"autofocus-mode", "autofocus-range", "awb", "awbgains", "brightness", "contrast", "denoise", "ev", "exposure",
	"flicker-period", "gain", "lens-position", "metering", "mode", "roi", "saturation", "sharpness", "shutter", "tuning-file",
}

// rpicamRowAlignment is the multiple that this board's image processor pads rows to.
func rpicamRowAlignment(boardFile string) int {
	if board, _ := os.ReadFile(boardFile); bytes.Contains(board, []byte("bcm2712")) { // a Pi 5
		return 128
	}
	return 64
}

func rpicamProgram() (string, error) {
	for _, name := range []string{"rpicam-vid", "libcamera-vid"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("rpicam-vid is not installed: run `sudo apt install rpicam-apps-lite`")
}

func rpicamArguments(name string, opt Options) ([]string, error) {
	if err := opt.frameLimits().checkSize(opt.Width, opt.Height); err != nil {
		return nil, err
	}
	if opt.Width%2 != 0 || opt.Height%2 != 0 {
		return nil, fmt.Errorf("a camera module cannot give %dx%d: make both sides even", opt.Width, opt.Height)
	}
	args := []string{
		"-t", "0", "-n", "--codec", "yuv420", "--width", strconv.Itoa(opt.Width), "--height", strconv.Itoa(opt.Height),
		"--framerate", strconv.FormatFloat(opt.FPS, 'f', -1, 64), "--flush", "-o", "-",
	}
	if number, numbered := strings.CutPrefix(name, "rpicam:"); numbered {
		if _, err := strconv.ParseUint(number, 10, 8); err != nil {
			return nil, errors.New("camera modules go by number: use rpicam:0 or rpicam:1")
		}
		args = append(args, "--camera", number)
	}
	for _, control := range slices.Sorted(maps.Keys(opt.Controls)) {
		option := strings.ReplaceAll(control, "_", "-")
		if !slices.Contains(rpicamControls, option) {
			return nil, fmt.Errorf("a camera module has no control %q: it has %s", control, strings.Join(rpicamControls, ", "))
		}
		args = append(args, "--"+option+"="+opt.Controls[control])
	}
	return args, nil
}

// rpicam reads the frames that rpicam-vid writes to a pipe.
type rpicam struct {
	cmd     *exec.Cmd
	pipe    *os.File
	frames  rawStream
	log     lastError
	timeout time.Duration
	started bool
}

func openRpicam(ctx context.Context, name string, opt Options, alignment int) (Source, error) {
	args, err := rpicamArguments(name, opt)
	if err != nil {
		return nil, err
	}
	program, err := rpicamProgram()
	if err != nil {
		return nil, err
	}
	pipe, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	c := &rpicam{cmd: exec.CommandContext(ctx, program, args...), pipe: pipe, timeout: opt.Timeout}
	c.frames = rawStream{
		r: pipe, format: YUV420, width: opt.Width, height: opt.Height,
		stride: (opt.Width + alignment - 1) / alignment * alignment, levels: Full,
	}
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = childEnd, &c.log, 200*time.Millisecond
	if err := c.cmd.Start(); err != nil {
		pipe.Close()
		return nil, err
	}
	return c, nil
}

func (c *rpicam) Read(p *Packet) error {
	timeout := c.timeout
	if !c.started {
		timeout *= rpicamStartFactor
	}
	c.started = true
	if err := c.pipe.SetReadDeadline(time.Now().Add(timeout)); err != nil {
		return err
	}
	switch err := c.frames.Read(p); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return silentFor(timeout)
	case errors.Is(err, io.EOF):
		c.Close()
		return fmt.Errorf("rpicam-vid ended (%v): %s", c.cmd.ProcessState, c.log.line())
	default:
		return err
	}
}

func (c *rpicam) Close() error {
	if c.cmd.ProcessState != nil {
		return nil
	}
	_ = c.cmd.Process.Kill() // it may have ended already
	_ = c.cmd.Wait()
	return c.pipe.Close()
}

// lastError keeps the end of a program's log, which says why it stopped.
type lastError struct{ tail []byte }

func (l *lastError) Write(text []byte) (int, error) {
	const keep = 1024
	l.tail = append(l.tail, text...)
	l.tail = slices.Delete(l.tail, 0, max(0, len(l.tail)-keep))
	return len(text), nil
}

func (l *lastError) line() string {
	text := strings.TrimSpace(string(l.tail))
	if text == "" {
		return "try `rpicam-hello` to see why"
	}
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// cameraModules asks rpicam-vid, which prints a line such as "0 : imx708 [4608x2592 10-bit RGGB] (/base/…)" for each.
func cameraModules(ctx context.Context) []Camera {
	program, err := rpicamProgram()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rpicamStartFactor*defaultTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--list-cameras")
	cmd.WaitDelay = time.Second
	listing, _ := cmd.CombinedOutput() // it fails when there are none
	var cameras []Camera
	for _, match := range regexp.MustCompile(`(?m)^(\d+) : (\S+) \[(\d+x\d+)`).FindAllStringSubmatch(string(listing), -1) {
		cameras = append(cameras, Camera{Source: "rpicam:" + match[1], Name: match[2], Modes: []string{"yuv420 up to " + match[3]}})
	}
	return cameras
}
