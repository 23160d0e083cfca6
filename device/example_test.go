package device_test

import (
	"fmt"

	"seelatch/device"
)

// Main is the whole of seelatchd. Here it tries a relay's wiring, with no pin touched.
func ExampleMain() {
	status := device.Main("1.0", []string{"pin", "GPIO17", "--active-low", "--times=1", "--for=1ms", "--dry-run"})
	fmt.Println("exit status", status)
	// Output:
	// GPIO17 is on (low)
	// GPIO17 is off (high)
	// If the device was on whenever this said off, the polarity is the other one: see --active-low.
	// exit status 0
}
