package device

import (
	"errors"
	"fmt"
	"time"

	"seelatch/device/internal/config"
	"seelatch/device/internal/pin"
	"seelatch/device/internal/task"
)

type pinCommand struct {
	Line      string        `arg:"" help:"The line, such as GPIO17."`
	ActiveLow bool          `help:"The line is active when low, as most relay boards are."`
	Config    string        `placeholder:"FILE" help:"Take the line's wiring from this config."`
	For       time.Duration `default:"1s" help:"How long it stays on, and then off."`
	Times     int           `default:"3" help:"How often it switches on."`
	Input     bool          `help:"Read a switch instead, until Ctrl-C."`
	DryRun    bool          `help:"Touch no pin."`
}

func (*pinCommand) Help() string {
	return `Examples:

	seelatchd pin GPIO17 --active-low
	seelatchd pin GPIO27 --input --active-low`
}

func (c *pinCommand) Run(p *process) error {
	name, err := pin.ParseName(c.Line)
	if err != nil {
		return err
	}
	if c.For <= 0 || c.Times < 1 {
		return usagef("--for and --times must be more than 0")
	}
	output, board := pin.Output{Name: name, ActiveLow: c.ActiveLow}, p.board
	if c.DryRun {
		board = pin.DryRun{}
	}
	if c.Config != "" {
		cfg, err := config.Load(config.Flags{Config: c.Config, ActiveLow: c.ActiveLow})
		if err != nil {
			return err
		}
		var known bool
		output, known = cfg.Output(name)
		if cfg.Arm.Name == name {
			output, c.Input = pin.Output{Name: name, ActiveLow: cfg.Arm.ActiveLow}, true
		} else if !known {
			return usagef("%s has no [[output]] or [arm] for %s", c.Config, name)
		}
	}
	said := task.StartQueue(p.tasks, 16, func(line string) { fmt.Fprintln(p.stdout, line) })
	defer said.Close(p.ctx)
	if c.Input {
		return readSwitch(p, board, pin.Input{Name: name, ActiveLow: output.ActiveLow}, said)
	}
	return c.toggle(p, board, output, said)
}

func (c *pinCommand) toggle(p *process, board pin.Board, output pin.Output, said *task.Queue[string]) (err error) {
	bank, err := pin.Claim(board, []pin.Output{output})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bank.Close()) }()
	for step := 0; step < 2*c.Times && p.ctx.Err() == nil; step++ {
		active := output.SafeActive == (step%2 == 1)
		if err := bank.Set(output.Name, active); err != nil {
			return err
		}
		said.Offer(describeLevel(output.Name, active, output.ActiveLow))
		task.SleepUntil(p.ctx, time.Now().Add(c.For))
	}
	said.Offer("If the device was on whenever this said off, the polarity is the other one: see --active-low.")
	return nil
}

func readSwitch(p *process, board pin.Board, input pin.Input, said *task.Queue[string]) error {
	contact, err := pin.OpenSwitch(board, input)
	if err != nil {
		return err
	}
	defer contact.Close()
	for last := ""; p.ctx.Err() == nil; task.SleepUntil(p.ctx, time.Now().Add(pin.PollEvery)) {
		line := describeLevel(input.Name, contact.Poll(), input.ActiveLow)
		if line != last {
			said.Offer(line)
			last = line
		}
	}
	return nil
}

func describeLevel(name string, active, activeLow bool) string {
	state, level := "off", "low"
	if active {
		state = "on"
	}
	if active != activeLow {
		level = "high"
	}
	return fmt.Sprintf("%s is %s (%s)", name, state, level)
}
