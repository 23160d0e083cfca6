package pin

import (
	"time"

	"periph.io/x/conn/v3/gpio"
)

// PollEvery is how often to poll a Switch. A contact stops bouncing well within it.
const PollEvery = 25 * time.Millisecond

// Switch reads an input without its bounce.
type Switch struct {
	line         Reader
	activeLevel  gpio.Level
	active, last bool
}

// OpenSwitch claims an input.
func OpenSwitch(board Board, input Input) (*Switch, error) {
	line, err := board.Input(input.Name, input.pull())
	if err != nil {
		return nil, err
	}
	s := &Switch{line: line, activeLevel: gpio.Level(!input.ActiveLow)}
	s.Poll()
	return s, nil
}

// Poll reports whether the input is active. It changes once two readings agree. A line that cannot be read is inactive.
func (s *Switch) Poll() bool {
	level, err := s.line.Read()
	reading := err == nil && level == s.activeLevel
	if reading == s.last {
		s.active = reading
	}
	s.last = reading
	return s.active
}

// Close releases the line.
func (s *Switch) Close() error { return s.line.Close() }
