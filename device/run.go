package device

import (
	"context"
	"errors"

	"seelatch/device/internal/config"
	"seelatch/device/internal/pin"
)

type runCommand struct {
	config.Flags
	DryRun   bool   `help:"Print pin changes, and touch no pin."`
	Emit     string `enum:"events,frames" default:"events" help:"events, or frames to add a line for every frame."`
	Realtime bool   `help:"Pace a folder or a video like a camera."`
	Loop     bool   `help:"Repeat a folder or a video."`
	Wait     bool   `help:"Wait for a camera that is missing or busy at the start."`
}

// Run claims the pins before anything slow is done, and makes them safe before anything is waited for.
func (r *runCommand) Run(p *process) (err error) {
	cfg, err := config.Load(r.Flags)
	if err != nil {
		return err
	}
	board := p.board
	if r.DryRun {
		board = pin.DryRun{}
	}
	bank, err := pin.Claim(board, cfg.Outputs)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bank.Close()) }()
	watched := p.start(func() error { return r.watch(p, cfg, board, bank) })
	select {
	case <-watched:
		return nil
	case <-p.ctx.Done():
	}
	err = bank.Close()
	// The outlets may each take their time, and a pack or a camera may never answer.
	patience, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	await(patience, watched)
	return err
}

func (r *runCommand) watch(p *process, cfg *config.Config, board pin.Board, bank *pin.Bank) error {
	if !r.DryRun {
		p.notePins(cfg.Outputs)
	}
	loaded, err := p.bind(cfg)
	if err != nil {
		return err
	}
	counts, err := p.loadCounts(cfg.StateDir)
	if err != nil {
		return err
	}
	l := &loop{process: p, reloaded: make(chan reloaded)}
	if cfg.Arm.Name != "" {
		if l.armSwitch, err = pin.OpenSwitch(board, cfg.Arm); err != nil {
			return err
		}
		defer l.armSwitch.Close()
	}
	l.camera = newCamera(p, cfg.Camera, r.Realtime, r.Wait)
	l.camera.Options.Loop = r.Loop
	l.detector = newDetector(l.camera, loaded)
	l.supervisor = startSupervisor(p)
	out := openOutlets(p, cfg, l.camera.replay)
	l.controller = &controller{bank: bank, out: out, log: p.log, fail: p.fail, emitFrames: r.Emit == "frames", counts: counts}
	l.controller.begin(cfg)

	ctx, stop := context.WithCancel(p.ctx)
	cameraClosed := p.start(func() error { return l.camera.run(ctx) })
	p.start(func() error { return l.detector.run(ctx) })
	p.start(func() error { return r.reloadOnRequest(ctx, p, cfg, l.reloaded) })
	l.supervisor.ready()
	err = recovering(l.run)

	closeErr := bank.Close()
	stop()
	l.supervisor.stopping()
	out.close()
	l.supervisor.close(ctx)
	if cfg.Camera.Source != "-" { // a read of standard input cannot be ended, and holds nothing
		await(ctx, cameraClosed)
	}
	return errors.Join(err, closeErr)
}

// reloaded is a config and its pack, or why they are refused.
type reloaded struct {
	config *config.Config
	model  *model
	err    error
}

// reloadOnRequest does the slow part of a reload, while the old pack and rules keep running.
func (r *runCommand) reloadOnRequest(ctx context.Context, p *process, running *config.Config, results chan<- reloaded) error {
	for {
		if _, asked := receive(ctx, p.reloads); !asked {
			return nil
		}
		var next reloaded
		if next.config, next.err = config.Load(r.Flags); next.err == nil {
			next.err = running.CanBecome(next.config)
		}
		if next.err == nil {
			next.model, next.err = p.bind(next.config)
		}
		select {
		case results <- next:
		case <-ctx.Done():
		}
	}
}
