//go:build !linux

package pin

import (
	"fmt"
	"io"

	"periph.io/x/conn/v3/gpio"
)

// Kernel has no lines on this system.
type Kernel struct{}

// Output fails.
func (k Kernel) Output(name string, _ gpio.Level) (gpio.PinOut, error) { return nil, k.Check(name) }

// Input fails.
func (k Kernel) Input(name string, _ gpio.Pull) (Reader, error) { return nil, k.Check(name) }

// Watch fails.
func (k Kernel) Watch(name string, _ gpio.Pull, _ func(Edge)) (io.Closer, error) {
	return nil, k.Check(name)
}

// Check fails.
func (Kernel) Check(name string) error {
	return fmt.Errorf("cannot use %s: GPIO works only on Linux; add --dry-run to try without it", name)
}

// KeepsDriving is false.
func KeepsDriving(string) bool { return false }
