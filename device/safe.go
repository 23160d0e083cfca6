package device

import (
	"os"

	"seelatch/device/internal/config"
	"seelatch/device/internal/pin"
	"seelatch/device/internal/ratelog"
	"seelatch/device/internal/store"
	"seelatch/device/internal/systemd"
)

type safeCommand struct{ config.Flags }

func (*safeCommand) Help() string {
	return `Example:

	seelatchd safe --config /etc/seelatch/seelatch.toml`
}

// Run prefers the list that the daemon left to the config, which may have changed since.
func (c *safeCommand) Run(p *process) error {
	outputs, err := []pin.Output(nil), os.ErrNotExist
	if dir := systemd.RuntimeDir(); dir != "" {
		outputs, err = store.LoadPins(dir)
	}
	if err != nil {
		if c.Config == "" && len(c.Pin) == 0 {
			return usagef("no outputs are named: give the --config or --pin that the daemon had")
		}
		cfg, err := config.Load(c.Flags)
		if err != nil {
			return err
		}
		outputs = cfg.Outputs
	}
	bank, err := pin.Claim(p.board, outputs)
	if err != nil {
		return err
	}
	return bank.Close()
}

// notePins tells a later `seelatchd safe` which outputs this process holds.
func (p *process) notePins(outputs []pin.Output) {
	if dir := systemd.RuntimeDir(); dir != "" {
		ratelog.New(p.log, "cannot note the pins").Warn(store.SavePins(p.disk, dir, outputs))
	}
}
