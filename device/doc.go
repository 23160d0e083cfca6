// Package device is the daemon, seelatchd: it watches a camera with a pack and switches GPIO lines by rules.
//
// This package has the commands, and wiring.go puts the daemon together from the packages under internal.
//
// Frames flow one way, from the camera's goroutine through the detector's to the controller's, which alone decides
// on pins. The controller waits for nothing: standard output, the log, the disk, systemd, the page, the broker and
// webhooks are each behind a bounded queue, and its timers run whether or not frames arrive.
package device
