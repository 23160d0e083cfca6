package pin

import "time"

// Trigger is an input whose every closing starts something.
type Trigger struct {
	Input
	// Debounce is how long it must have been inactive for a closing to count.
	Debounce time.Duration
}
