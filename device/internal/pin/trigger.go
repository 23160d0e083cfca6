package pin

import (
	"errors"
	"io"
	"time"
)

// Trigger is an input whose every closing starts something.
type Trigger struct {
	Input
	// Debounce is how long it must have been inactive for a closing to count.
	Debounce time.Duration
}

// Triggers are claimed inputs that report their closings.
type Triggers struct {
	closed chan string
	stop   chan struct{}
	lines  []io.Closer
}

// OpenTriggers claims inputs. One that is active already counts only once it has opened and closed again.
func OpenTriggers(board Board, triggers []Trigger) (*Triggers, error) {
	t := &Triggers{closed: make(chan string, 64), stop: make(chan struct{})}
	for _, trigger := range triggers {
		line, err := board.Watch(trigger.Name, trigger.pull(), t.debouncer(trigger))
		if err != nil {
			return nil, errors.Join(err, t.Close())
		}
		t.lines = append(t.lines, line)
	}
	return t, nil
}

// debouncer takes the first edge of a closing, so that a short pulse counts and none is late. The edges of a bounce,
// as the contact closes or opens, follow another too soon.
func (t *Triggers) debouncer(trigger Trigger) func(Edge) {
	last := -trigger.Debounce
	return func(edge Edge) {
		quiet := edge.Time-last >= trigger.Debounce
		last = edge.Time
		if quiet && bool(edge.Level) != trigger.ActiveLow {
			select {
			case t.closed <- trigger.Name:
			case <-t.stop:
			}
		}
	}
}

// Closings has an input's name for each of its closings.
func (t *Triggers) Closings() <-chan string { return t.closed }

// Close releases the lines.
func (t *Triggers) Close() error {
	close(t.stop)
	var faults []error
	for _, line := range t.lines {
		faults = append(faults, line.Close())
	}
	return errors.Join(faults...)
}
