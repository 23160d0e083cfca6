package capture

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/blackjack/webcam"
)

func attachedCameras(context.Context) []Camera {
	nodes, _ := filepath.Glob("/dev/video[0-9]*") // fails only on a bad pattern
	slices.SortFunc(nodes, compareNames)
	var cameras []Camera
	for _, node := range nodes {
		device, err := openV4L2Device(node)
		if _, other := errors.AsType[notACameraError](err); other {
			continue
		}
		camera := Camera{Source: stableName(node)}
		if err != nil {
			camera.Problem = err.Error()
		} else {
			describe(&camera, device)
			device.Close()
		}
		cameras = append(cameras, camera)
	}
	return cameras
}

func stableName(node string) string {
	links, _ := filepath.Glob("/dev/v4l/by-id/*")
	for _, link := range links {
		if target, err := filepath.EvalSymlinks(link); err == nil && target == node {
			return link
		}
	}
	return node
}

func describe(camera *Camera, device *webcam.Webcam) {
	camera.Name, _ = device.GetName() // a nameless camera is still listed
	for _, usable := range usableFormats(device) {
		mode := []string{string(usable.format)}
		for _, size := range device.GetSupportedFrameSizes(usable.code) {
			if size.MinWidth != size.MaxWidth {
				mode = append(mode, "up to")
			}
			if size.MaxWidth > 0 {
				mode = append(mode, fmt.Sprintf("%dx%d", size.MaxWidth, size.MaxHeight))
			}
		}
		camera.Modes = append(camera.Modes, strings.Join(mode, " "))
	}
	if len(camera.Modes) == 0 {
		camera.Problem = "it offers no format that Seelatch reads"
	}
	controls := namedControls(device)
	for _, name := range slices.Sorted(maps.Keys(controls)) {
		camera.Controls = append(camera.Controls, fmt.Sprintf("%s %d..%d", name, controls[name].Min, controls[name].Max))
	}
}

type v4l2Control struct {
	webcam.Control
	id webcam.ControlID
}

// namedControls spells names as v4l2-ctl does: "Exposure Time, Absolute" is exposure_time_absolute.
func namedControls(device *webcam.Webcam) map[string]v4l2Control {
	named := make(map[string]v4l2Control)
	for id, control := range device.GetControls() {
		words := strings.FieldsFunc(strings.ToLower(control.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		named[strings.Join(words, "_")] = v4l2Control{control, id}
	}
	return named
}
