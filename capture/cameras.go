package capture

import "context"

// Camera is an attached camera.
type Camera struct {
	// Source is the name to open it by. Where it can be, it is one that stays the same after a replug.
	Source string `json:"source"`
	Name   string `json:"name"`
	// Modes and Controls are for people to read: "yuyv 640x480 1280x720", "brightness 0..255".
	Modes    []string `json:"modes,omitempty"`
	Controls []string `json:"controls,omitempty"`
	// Problem says why it cannot be used, if that is so.
	Problem string `json:"problem,omitempty"`
}

// Cameras lists USB cameras, then Raspberry Pi camera modules.
func Cameras(ctx context.Context) []Camera {
	return append(attachedCameras(ctx), cameraModules(ctx)...)
}
