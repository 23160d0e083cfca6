// Package pintest has a board for tests.
package pintest

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"

	"seelatch/device/internal/pin"
)

// Transition is a line's first level, or a change of it.
type Transition struct {
	Time  time.Time
	Level gpio.Level
}

// Board records every level that its lines take, so that a glitch shows. Like a Pi, it leaves a released line at
// its last level. The zero value is ready.
type Board struct {
	mu       sync.Mutex
	history  map[string][]Transition
	claimed  map[string]bool
	watchers map[string]func(pin.Edge)
}

// Output claims a line.
func (b *Board) Output(name string, level gpio.Level) (gpio.PinOut, error) {
	if err := b.Check(name); err != nil {
		return nil, err
	}
	b.setClaimed(name, true)
	b.Drive(name, level)
	return line{gpio.INVALID, b, name}, nil
}

// Input claims a line, which follows its pull unless it has been driven.
func (b *Board) Input(name string, pull gpio.Pull) (pin.Reader, error) {
	if err := b.Check(name); err != nil {
		return nil, err
	}
	b.setClaimed(name, true)
	if len(b.History(name)) == 0 {
		b.Drive(name, pull == gpio.PullUp)
	}
	return line{gpio.INVALID, b, name}, nil
}

// Watch claims a line as Input does.
func (b *Board) Watch(name string, pull gpio.Pull, edge func(pin.Edge)) (io.Closer, error) {
	line, err := b.Input(name, pull)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.watchers == nil {
		b.watchers = map[string]func(pin.Edge){}
	}
	b.watchers[name] = edge
	return line, err
}

// Check fails for a line that is claimed.
func (b *Board) Check(name string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.claimed[name] {
		return fmt.Errorf("%s is in use", name)
	}
	return nil
}

func (b *Board) setClaimed(name string, claimed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.claimed == nil {
		b.claimed = map[string]bool{}
	}
	b.claimed[name] = claimed
}

// Drive sets a line's level, as a switch wired to it would.
func (b *Board) Drive(name string, level gpio.Level) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.history == nil {
		b.history = map[string][]Transition{}
	}
	if past := b.history[name]; len(past) == 0 || past[len(past)-1].Level != level {
		b.history[name] = append(past, Transition{time.Now(), level})
		if edge := b.watchers[name]; edge != nil {
			edge(pin.Edge{Level: level, Time: time.Since(past[0].Time)})
		}
	}
}

// History returns a line's transitions.
func (b *Board) History(name string) []Transition {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.history[name])
}

// Levels spells a line's history, such as "LHL".
func (b *Board) Levels(name string) string {
	var levels []byte
	for _, transition := range b.History(name) {
		levels = append(levels, transition.Level.String()[0])
	}
	return string(levels)
}

type line struct {
	gpio.PinOut
	board *Board
	name  string
}

func (l line) Out(level gpio.Level) error {
	if l.board.Check(l.name) == nil {
		return fmt.Errorf("%s has been released", l.name)
	}
	l.board.Drive(l.name, level)
	return nil
}

func (l line) Read() (gpio.Level, error) {
	history := l.board.History(l.name)
	return history[len(history)-1].Level, nil
}

func (l line) Halt() error {
	l.board.setClaimed(l.name, false)
	return nil
}

func (l line) Close() error { return l.Halt() }
