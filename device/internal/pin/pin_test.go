package pin_test

import (
	"errors"
	"testing"

	"periph.io/x/conn/v3/gpio"

	"seelatch/device/internal/pin"
	"seelatch/device/internal/pin/pintest"
)

func TestParseName(t *testing.T) {
	for text, want := range map[string]string{
		"GPIO17": "GPIO17", "gpio17": "GPIO17", "17": "GPIO17", " GPIO 05 ": "GPIO5", "BCM4": "GPIO4", "gpiochip1:07": "gpiochip1:7",
		"": "", "GPIO": "", "GPIO170": "", "-1": "", "17.5": "", "pin 11": "",
	} {
		if got, err := pin.ParseName(text); got != want || errors.Is(err, pin.ErrUnknown) != (want == "") {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestABusyLineLeavesTheOthersSafeAndFree(t *testing.T) {
	var board pintest.Board
	if _, err := board.Output("busy", gpio.Low); err != nil {
		t.Fatal(err)
	}
	_, err := pin.Claim(&board, []pin.Output{{Name: "busy"}, {Name: "low", ActiveLow: true}, {Name: "both", ActiveLow: true, SafeActive: true}})
	if err == nil || board.Levels("low") != "H" || board.Levels("both") != "L" || board.Check("low") != nil {
		t.Errorf("got %v, and the levels %s and %s", err, board.Levels("low"), board.Levels("both"))
	}
}

func TestNothingSwitchesAfterClose(t *testing.T) {
	var board pintest.Board
	bank, err := pin.Claim(&board, []pin.Output{{Name: "a"}})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(bank.Set("a", true), bank.Close(), bank.Set("a", true), bank.Close()); err != nil || board.Levels("a") != "LHL" {
		t.Errorf("got %v, and the levels %s", err, board.Levels("a"))
	}
}

func TestASwitchIgnoresBounce(t *testing.T) {
	var board pintest.Board
	contact, err := pin.OpenSwitch(&board, pin.Input{Name: "a"})
	if err != nil {
		t.Fatal(err)
	}
	const levels, want = "LHLHHLHLL", "....####."
	for i := range levels {
		board.Drive("a", levels[i] == 'H')
		if contact.Poll() != (want[i] == '#') {
			t.Errorf("wrong at reading %d", i)
		}
	}
}
