package device

import (
	"encoding/json"
	"fmt"
	"strings"
)

type camerasCommand struct {
	JSON bool `name:"json" help:"Print a JSON line for each."`
}

func (*camerasCommand) Help() string {
	return `Example:

	seelatchd cameras --json`
}

func (c *camerasCommand) Run(p *process) error {
	return p.interruptible(func() error {
		cameras := p.cameras.List(p.ctx)
		if len(cameras) == 0 && !c.JSON {
			fmt.Fprintln(p.stdout, "No camera is attached. A Pi camera module also needs rpicam-vid: sudo apt install rpicam-apps-lite")
		}
		for _, camera := range cameras {
			if c.JSON {
				if err := json.NewEncoder(p.stdout).Encode(camera); err != nil {
					return err
				}
				continue
			}
			fmt.Fprintln(p.stdout, strings.TrimSpace(camera.Source+"  "+camera.Name))
			if camera.Problem != "" {
				fmt.Fprintln(p.stdout, "  cannot be used:", camera.Problem)
			}
			for _, mode := range camera.Modes {
				fmt.Fprintln(p.stdout, "  format ", mode)
			}
			for _, control := range camera.Controls {
				fmt.Fprintln(p.stdout, "  control", control)
			}
		}
		return nil
	})
}
