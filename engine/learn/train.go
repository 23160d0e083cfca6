// Package learn turns labelled photos into a pack.
package learn

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/parallel"
	"seelatch/engine/internal/pipeline"
	"seelatch/internal/model"
	"seelatch/modelpack"
)

const defaultSize = 320

// Train learns every category that the photos show, on all cores.
func Train(ctx context.Context, photos []Photo, opt Options) (*modelpack.Pack, Summary, error) {
	if opt.Preset == Paper {
		photos = withoutBoxes(photos)
	}
	t, err := newTrainer(photos, opt)
	if err != nil {
		return nil, Summary{}, err
	}
	if err := t.run(ctx, photos); err != nil {
		return nil, Summary{}, err
	}
	// Through its bytes, so that the pack gives the same results before and after it is saved.
	var stored bytes.Buffer
	exact := modelpack.Pack(model.Seal(t.model))
	if _, err := exact.WriteTo(&stored); err != nil {
		return nil, Summary{}, err
	}
	pack, err := modelpack.Read(&stored)
	if err != nil {
		return nil, Summary{}, fmt.Errorf("training made a pack that cannot be used: %w", err)
	}
	return pack, t.summary(), nil
}

// trainer holds what the steps of training hand on to each other.
type trainer struct {
	opt          Options
	workers      *parallel.Pool
	examples     []example
	model        *model.Model
	heldOut      [folds][]model.Category // the categories as learned without each fold
	heldOutEdges [folds]model.BoxRegressor
	sources      []string // of each category's boxes
	fixedCamera  bool
	turns        []bool // whether each category lies any way round
	cache        *codebook.Cache
	whitener     *fit.GridWhitener
	eyes         []eye // one for each worker
	evidence     []pipeline.Evidence
	partWarnings []string
}

// eye is one worker's pipeline.
type eye struct {
	*pipeline.Extractor
	*pipeline.Locator
}

func newTrainer(photos []Photo, opt Options) (*trainer, error) {
	if !slices.Contains([]Preset{"", Default, Accurate, Paper}, opt.Preset) {
		return nil, fmt.Errorf("there is no preset named %q", opt.Preset)
	}
	if opt.Hierarchy && opt.Preset == Paper {
		return nil, errors.New("the paper preset has no use for a hierarchy; leave one of them out")
	}
	if opt.Size == 0 {
		opt.Size = defaultSize
	}
	if opt.Size < model.MinSize || opt.Size > model.MaxSize {
		return nil, fmt.Errorf("the working size must be from %d to %d pixels, not %d", model.MinSize, model.MaxSize, opt.Size)
	}
	t := &trainer{opt: opt, workers: parallel.NewPool(runtime.GOMAXPROCS(0)), model: &model.Model{Size: opt.Size, Search: search(opt.Preset)}}
	names, err := categoryNames(photos)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		t.model.Categories = append(t.model.Categories, model.Category{Name: name})
		t.sources = append(t.sources, fromUser)
	}
	for fold := range t.heldOut {
		t.heldOut[fold] = make([]model.Category, len(names))
	}
	return t, nil
}

func search(preset Preset) model.Search {
	s := model.Search{Voted: 10, Boxes: 32, Verified: 12, Promising: -0.4, RefineAbove: -1.25, PreNMSIoU: 0.6, NMSIoU: 0.3, VotingIoU: 0.4, Inside: 0.7, Softness: 0.5}
	if preset == Accurate {
		s.Verified = s.Boxes
	}
	return s
}

func (t *trainer) run(ctx context.Context, photos []Photo) error {
	if err := t.load(ctx, photos); err != nil {
		return err
	}
	assignFolds(t.examples)
	if t.opt.Preset == Paper {
		return t.learnPaper(ctx)
	}
	for _, step := range []func(context.Context) error{
		t.learnCodebook, t.findBoxes, t.findUpright, t.chooseWindows,
		t.learnContext, t.learnFamiliar, t.learnTemplates, t.learnEdges, t.calibrate, t.learnClues,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if t.opt.Preset == Accurate {
		return t.learnVerifier(ctx)
	}
	return nil
}

// openEyes gives each worker a pipeline for the model as it now stands.
func (t *trainer) openEyes() {
	t.eyes = nil
	for range t.workers.Size() {
		extractor := pipeline.NewExtractor(t.model, t.cache, parallel.NewPool(1))
		t.eyes = append(t.eyes, eye{extractor, pipeline.NewLocator(extractor)})
	}
}

// stream names a use of random numbers.
type stream uint64

const (
	partStream stream = iota
	wordStream
	whitenStream
	findStream
	contextStream
	variantStream
	miningStream
	fitStream
	edgeStream
)

// random gives each task its own numbers, so that the pack does not depend on which worker ran it.
func (t *trainer) random(use stream, task ...int) *rand.Rand {
	key := uint64(use)
	for _, n := range task {
		key = key*1_000_003 + uint64(n)
	}
	return rand.New(rand.NewPCG(t.opt.Seed, key))
}

// progress counts the tasks of one step.
type progress struct {
	sync.Mutex
	report      func(step string, done, total int)
	step        string
	done, total int
}

func (t *trainer) begin(step string, total int) *progress {
	return &progress{report: t.opt.Progress, step: step, total: total}
}

// each runs tasks on all cores, until the context ends.
func (t *trainer) each(ctx context.Context, p *progress, count int, task func(worker, index int)) error {
	t.workers.Run(count, func(worker, index int) {
		if ctx.Err() != nil {
			return
		}
		task(worker, index)
		p.Lock()
		defer p.Unlock()
		if p.done++; p.report != nil {
			p.report(p.step, p.done, p.total)
		}
	})
	return ctx.Err()
}
