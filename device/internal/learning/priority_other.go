//go:build !linux

package learning

import "os/exec"

// startInBackground has no pins to protect here.
func startInBackground(child *exec.Cmd) error { return child.Start() }
