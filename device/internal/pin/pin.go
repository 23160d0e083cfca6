// Package pin drives GPIO lines, and never leaves one anywhere but at its safe level.
package pin

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"periph.io/x/conn/v3/gpio"
)

// Output is a line and how it is wired.
type Output struct {
	Name      string `json:"pin"`
	ActiveLow bool   `json:"active_low"`
	// SafeActive is for a device that must be on when nothing is watching, such as the release of a lock.
	SafeActive bool `json:"safe_active"`
}

func (o Output) level(active bool) gpio.Level { return gpio.Level(active != o.ActiveLow) }

// Input is a switch and how it is wired. The line is pulled to its inactive level, so a broken wire reads as open.
type Input struct {
	Name      string
	ActiveLow bool
}

func (i Input) pull() gpio.Pull {
	if i.ActiveLow {
		return gpio.PullUp
	}
	return gpio.PullDown
}

// Edge is a change of an input, at a time on a clock that only runs forwards.
type Edge struct {
	Level gpio.Level
	Time  time.Duration
}

// Reader is a claimed input line.
type Reader interface {
	Read() (gpio.Level, error)
	Close() error
}

// Board hands out lines by their names.
type Board interface {
	// Output claims a line and drives it to a level in one step, so that it is never at the other one.
	// Halt releases it.
	Output(name string, level gpio.Level) (gpio.PinOut, error)
	Input(name string, pull gpio.Pull) (Reader, error)
	// Watch claims an input, and calls a function for each of its edges, in order.
	Watch(name string, pull gpio.Pull, edge func(Edge)) (io.Closer, error)
	// Check reports why a line could not be claimed, without touching it.
	Check(name string) error
}

// ErrUnknown marks a name that is no line of the board.
var ErrUnknown = errors.New("unknown pin")

// highestGPIO is the last line of a Pi's main GPIO chip. The header has 0 to 27.
const highestGPIO = 57

var (
	piName   = regexp.MustCompile(`^(?i:gpio|bcm)?[ _]?(\d+)$`)
	chipName = regexp.MustCompile(`^([\w.-]+):(\d{1,4})$`)
)

// ParseName returns the usual spelling of a line's name: GPIO17 for gpio17 or 17, or CHIP:OFFSET on other boards.
func ParseName(text string) (string, error) {
	text = strings.TrimSpace(text)
	if match := piName.FindStringSubmatch(text); match != nil {
		if number, err := strconv.Atoi(match[1]); err == nil && number <= highestGPIO {
			return "GPIO" + strconv.Itoa(number), nil
		}
	}
	if match := chipName.FindStringSubmatch(text); match != nil {
		offset, _ := strconv.Atoi(match[2]) // at most four digits
		return match[1] + ":" + strconv.Itoa(offset), nil
	}
	return "", fmt.Errorf("%w %q: give its GPIO number, such as GPIO17 (a Pi's header has GPIO2 to GPIO27), or on another board its chip and line, such as gpiochip0:17", ErrUnknown, text)
}

// DryRun is a board with nothing attached, whose switches are all closed.
type DryRun struct{}

// Output returns a line that does nothing.
func (DryRun) Output(string, gpio.Level) (gpio.PinOut, error) { return idleLine{gpio.INVALID}, nil }

// Input returns a line that is held against its pull.
func (DryRun) Input(_ string, pull gpio.Pull) (Reader, error) {
	return heldLine(pull == gpio.PullDown), nil
}

// Watch returns a line that never changes.
func (DryRun) Watch(string, gpio.Pull, func(Edge)) (io.Closer, error) { return heldLine(false), nil }

// Check finds no fault.
func (DryRun) Check(string) error { return nil }

type idleLine struct{ gpio.PinOut }

func (idleLine) Out(gpio.Level) error { return nil }

type heldLine gpio.Level

func (l heldLine) Read() (gpio.Level, error) { return gpio.Level(l), nil }
func (heldLine) Close() error                { return nil }
