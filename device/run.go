package device

import (
	"context"
	"errors"

	"seelatch/device/internal/config"
	"seelatch/device/internal/pin"
	"seelatch/internal/wire"
)

type runCommand struct {
	config.Flags
	DryRun   bool   `help:"Print pin changes, and touch no pin."`
	Emit     string `enum:"events,frames" default:"events" help:"events, or frames to add a line for every frame."`
	Realtime bool   `help:"Pace a folder or a video like a camera."`
	Loop     bool   `help:"Repeat a folder or a video."`
	Wait     bool   `help:"Wait for a camera that is missing or busy at the start."`
}

func (*runCommand) Help() string {
	return `Examples:

	seelatchd --pack cat.pack --pin cat=GPIO17 --active-low
	seelatchd --listen :8080 --token-file token          # teach it from a phone
	seelatchd --pack cat.pack --source frames/ --emit frames`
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
	loaded, err := p.choosePack(cfg)
	if err != nil {
		return err
	}
	counts, err := p.loadCounts(cfg.StateDir)
	if err != nil {
		return err
	}
	l := &loop{process: p, errands: make(chan func()), over: make(chan struct{})}
	if cfg.Arm.Name != "" {
		if l.armSwitch, err = pin.OpenSwitch(board, cfg.Arm); err != nil {
			return err
		}
		defer l.armSwitch.Close()
	}
	l.camera = newCamera(p, cfg.Camera, r.Realtime, r.Wait)
	l.camera.Options.Loop = r.Loop
	l.detector = newDetector(l.camera, loaded)
	changes := &packs{process: p, flags: r.Flags, config: cfg, hand: l.hand}
	changes.model.Store(loaded)
	remotes, err := remote{changes, l}.prepare(cfg)
	if err != nil {
		return err
	}
	p.logPack(loaded)
	l.supervisor = startSupervisor(p)
	l.outlets = openOutlets(p, cfg, remotes, l.camera.replay)
	l.controller = &controller{
		bank: bank, out: l.outlets, log: p.log, fail: p.fail, emitFrames: r.Emit == "frames",
		counts: counts, enabled: p.loadEnabled(cfg), packless: loaded.missing,
	}
	l.controller.begin(cfg)

	ctx, stop := context.WithCancel(p.ctx)
	cameraClosed := p.start(func() error { return l.camera.run(ctx) })
	p.start(func() error { return l.detector.run(ctx) })
	p.start(func() error { return changes.reloadOnRequest(ctx) })
	disconnect := remotes.serve(p)
	l.supervisor.ready()
	err = recovering(l.run)

	closeErr := bank.Close()
	stop()
	l.supervisor.stopping()
	l.outlets.close()
	disconnect()
	l.supervisor.close(ctx)
	if cfg.Camera.Source != "-" { // a read of standard input cannot be ended, and holds nothing
		await(ctx, cameraClosed)
	}
	return errors.Join(err, closeErr)
}

// logPack speaks up if the pack is not the one that the config names.
func (p *process) logPack(loaded *model) {
	if loaded.missing {
		p.log.Warn("there is no pack yet, so the outputs stay at their safe levels: send one with 'seelatch teach' or 'seelatch push'")
	} else if loaded.pushed {
		p.log.Info("running the pack that was pushed", "pack", wire.Short(loaded.id))
	}
}
