package pin

import (
	"errors"
	"fmt"
	"sync"

	"periph.io/x/conn/v3/gpio"
)

// Bank holds the outputs. It is safe for concurrent use, so that any goroutine can make them safe.
type Bank struct {
	mu    sync.Mutex
	lines []claimed
}

type claimed struct {
	Output
	line gpio.PinOut
}

// Claim takes the outputs, each at its safe level. One that fails does not keep the others from getting there.
func Claim(board Board, outputs []Output) (*Bank, error) {
	bank := new(Bank)
	var faults []error
	for _, output := range outputs {
		line, err := board.Output(output.Name, output.level(output.SafeActive))
		if err != nil {
			faults = append(faults, err)
			continue
		}
		bank.lines = append(bank.lines, claimed{output, line})
	}
	if len(faults) > 0 {
		return nil, errors.Join(append(faults, bank.Close())...)
	}
	return bank, nil
}

// Set switches an output. After Close it does nothing.
func (b *Bank) Set(name string, active bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.lines {
		if c.Name == name {
			return c.set(active)
		}
	}
	return nil
}

func (c claimed) set(active bool) error {
	if err := c.line.Out(c.level(active)); err != nil {
		return fmt.Errorf("cannot switch %s: %w", c.Name, err)
	}
	return nil
}

// Close puts every output at its safe level and releases it, for good.
func (b *Bank) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var faults []error
	for _, c := range b.lines {
		faults = append(faults, c.set(c.SafeActive), c.line.Halt())
	}
	b.lines = nil
	return errors.Join(faults...)
}
