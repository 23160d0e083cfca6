package learning

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"slices"
	"sync"
	"time"

	"seelatch/device/internal/store"
	"seelatch/device/internal/task"
	"seelatch/internal/wire"
	"seelatch/modelpack"
)

// The states.
const (
	idle      = "idle"
	running   = "running"
	done      = "done"
	held      = "held"
	failed    = "failed"
	cancelled = "cancelled"
)

// ErrBusy refuses what must wait for the learning that runs.
var ErrBusy = errors.New("it is learning now: wait for that, or cancel it")

// Packs is where a learned pack goes.
type Packs interface {
	// Running returns the pack that runs and its ID, or nil and "".
	Running() (io.WriterTo, string)
	Info() modelpack.Info
	InstallLearned(pack []byte, note store.PackNote, comparedWith string) error
}

// Parts are what a Learner reads and writes.
type Parts struct {
	Photos   *store.Photos
	Packs    Packs
	Disk     store.Disk
	StateDir string
	Tasks    task.Group
	Log      *slog.Logger
}

// Learner runs one learning at a time. It is safe for concurrent use.
type Learner struct {
	parts Parts
	ctx   context.Context

	mutex     sync.Mutex
	state     wire.Learning
	started   time.Time
	cancel    context.CancelFunc
	ended     <-chan struct{}
	candidate *candidate // a pack that is held back
}

type candidate struct {
	pack         []byte
	note         store.PackNote
	comparedWith string
}

// New makes a learner that stops with ctx.
func New(ctx context.Context, parts Parts) *Learner {
	return &Learner{parts: parts, ctx: ctx, state: wire.Learning{State: idle}}
}

// State says how the latest learning is going, or how it went. Unless that has come to nothing, the options
// are the running pack's.
func (l *Learner) State() wire.Learning {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch l.state.State {
	case running:
		l.state.Seconds = l.seconds()
	case idle, done:
		if _, id := l.parts.Packs.Running(); l.state.State == done && id != l.state.Result.Pack {
			l.state = wire.Learning{State: idle} // its result is of a pack that has been replaced
		}
		info := l.parts.Packs.Info()
		l.state.Options = wire.LearnOptions{AnyAngle: info.AnyAngle, Exact: info.Exact, Crop: info.Crop}
	}
	return l.state
}

func (l *Learner) seconds() float64 { return math.Round(10*time.Since(l.started).Seconds()) / 10 }

// Busy reports whether a worker is reading the photos.
func (l *Learner) Busy() bool { return l.State().State == running }

// Taught returns the boxes of the last learning, by the photo's name.
func (l *Learner) Taught() map[string][]wire.Box {
	return store.LoadTaught(l.parts.StateDir)
}

// Start begins to learn from all the photos.
func (l *Learner) Start(opt wire.LearnOptions) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.state.State == running {
		return ErrBusy
	}
	r, oldID, err := l.prepare(opt)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(l.ctx)
	l.state, l.started, l.cancel, l.candidate = wire.Learning{State: running, Options: opt, Progress: wire.Progress{Step: "Starting"}}, time.Now(), cancel, nil
	l.ended = l.parts.Tasks.Go(func() error {
		defer cancel()
		learned, err := l.train(ctx, r)
		l.finish(ctx, r, oldID, learned, err)
		return nil
	})
	return nil
}

func (l *Learner) prepare(opt wire.LearnOptions) (r request, oldID string, err error) {
	photos, _, err := l.parts.Photos.List()
	if err != nil {
		return r, "", err
	}
	if !slices.ContainsFunc(photos, func(p wire.Photo) bool { return p.Category != wire.Background }) {
		return r, "", errors.New("there is nothing to learn from: record some photos of the thing first")
	}
	drawings, err := l.parts.Photos.Drawings()
	if err != nil {
		return r, "", err
	}
	r.Options = opt
	old, oldID := l.parts.Packs.Running()
	if old != nil {
		var data bytes.Buffer
		_, _ = old.WriteTo(&data) // a buffer takes it all
		r.Old = data.Bytes()
	}
	seen := map[string]bool{}
	for _, name := range store.LoadPackNote(l.parts.StateDir, oldID).Photos {
		seen[name] = true
	}
	for _, p := range photos {
		r.Photos = append(r.Photos, photo{Photo: p, Path: l.parts.Photos.Path(p), Drawing: drawings[p.Name], Unseen: len(seen) > 0 && !seen[p.Name]})
	}
	return r, oldID, nil
}

func (l *Learner) train(ctx context.Context, r request) (*outcome, error) {
	again := ""
	for r.budget = firstBudget(len(r.Photos)); ; {
		learned, err := runWorker(ctx, r, func(p wire.Progress) {
			l.mutex.Lock()
			defer l.mutex.Unlock()
			l.state.Progress = wire.Progress{Step: again + p.Step, Done: p.Done, Total: p.Total}
		})
		if !errors.Is(err, errOutOfMemory) {
			return learned, err
		}
		next, ok := r.smaller()
		if !ok {
			return nil, fmt.Errorf("%w, even with %d photos: set a crop, or learn on a computer with 'seelatch teach'", err, r.MaxPhotos)
		}
		l.parts.Log.Warn("learning again on one core", "error", err, "photos", next.MaxPhotos)
		r.budget, again = next, "Again, in less memory: "
	}
}

// finish holds the lock throughout, so that a learning is either cancelled or installed.
func (l *Learner) finish(ctx context.Context, r request, oldID string, learned *outcome, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.state.Progress, l.state.Seconds = wire.Progress{}, l.seconds()
	if ctx.Err() != nil {
		l.state.State = cancelled
		return
	}
	if err == nil {
		l.state.Result = &learned.Result
		err = store.SaveTaught(l.parts.Disk, l.parts.StateDir, learned.Taught)
	}
	if err != nil {
		l.fail(err)
		return
	}
	l.state.State, l.candidate = held, &candidate{learned.Pack, store.PackNote{Verdicts: learned.Result.Verdicts}, oldID}
	for _, p := range r.Photos {
		l.candidate.note.Photos = append(l.candidate.note.Photos, p.Name)
	}
	l.parts.Log.Info("learned", "pack", wire.Short(learned.Result.Pack), "seconds", l.state.Seconds, "objections", learned.Result.Objections)
	if len(learned.Result.Objections) == 0 {
		_ = l.install() // the state has the error
	}
}

func (l *Learner) fail(err error) {
	l.state.State, l.state.Error = failed, err.Error()
	l.parts.Log.Warn("learning failed, so the old pack goes on", "error", err)
}

func (l *Learner) install() error {
	c := l.candidate
	l.state.State, l.candidate = done, nil
	err := l.parts.Packs.InstallLearned(c.pack, c.note, c.comparedWith)
	if err != nil {
		l.fail(err)
	}
	return err
}

// Accept runs the pack that is held back.
func (l *Learner) Accept() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.candidate == nil {
		return errors.New("no pack is held back")
	}
	return l.install()
}

// Cancel ends the learning that runs, and waits for its process. It discards a pack that is held back.
func (l *Learner) Cancel(ctx context.Context) {
	l.mutex.Lock()
	switch l.state.State {
	case running:
		l.cancel()
	case held:
		l.state.State, l.candidate = cancelled, nil
	}
	ended := l.ended
	l.mutex.Unlock()
	if ended != nil {
		task.Receive(ctx, ended)
	}
}
