package inspect

import (
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/hierarchy"
	"seelatch/engine/internal/induce"
	"seelatch/engine/internal/lexicon"
	"seelatch/engine/internal/parallel"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/pyramid"
	"seelatch/engine/internal/simd"
	"seelatch/engine/learn"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const (
	searchedPhotos     = 300
	discoverySize      = 320
	discoveryWords     = 128
	discoverySamples   = 24_000
	discoverySharpness = 0.35
	discoveryFlatShare = 0.02 // flat patches make no tokens, so they need few words
)

var discoveryParts = model.Parts{EdgeFloor: 12, ColourWeight: 0.7, ColourGain: 3}

// album turns unlabelled photos into tokens.
type album struct {
	photos   []learn.Photo
	prints   []photoPrint // of each photo that was sampled
	failures []error      // of each photo
	searched []int        // photos that differ from each other
	progress func(step string, done, total int)
	workers  *parallel.Pool

	model      *model.Model
	extractors []*pipeline.Extractor
	scenery    induce.MeanScene
}

// photoPrint is a photo, no larger than discovery needs it.
type photoPrint struct {
	small *image.YCbCr
	size  image.Point // of the original
}

func newAlbum(photos []learn.Photo, progress func(step string, done, total int)) *album {
	return &album{
		photos: photos, prints: make([]photoPrint, len(photos)), failures: make([]error, len(photos)),
		progress: progress, workers: parallel.NewPool(runtime.GOMAXPROCS(0)),
	}
}

// each runs tasks on all cores, until the context ends.
func (a *album) each(ctx context.Context, step string, count int, task func(worker, index int)) error {
	var reporting sync.Mutex
	done := 0
	a.workers.Run(count, func(worker, index int) {
		if ctx.Err() != nil {
			return
		}
		task(worker, index)
		reporting.Lock()
		defer reporting.Unlock()
		if done++; a.progress != nil {
			a.progress(step, done, count)
		}
	})
	return ctx.Err()
}

// load returns an empty print for a photo that cannot be read, and records why.
func (a *album) load(photo int) photoPrint {
	if a.prints[photo].small != nil || a.failures[photo] != nil {
		return a.prints[photo]
	}
	frame, err := a.photos[photo].Load()
	if err == nil && frame.Rect.Empty() {
		err = fmt.Errorf("%s has no pixels", a.photos[photo].Name)
	}
	if a.failures[photo] = err; err != nil {
		return photoPrint{}
	}
	size := frame.Rect.Size()
	// Enlarging would only blur, and blur looks like structure.
	long := min(max(size.X, size.Y, model.MinSize), discoverySize)
	return photoPrint{pyramid.Resized(frame, pyramid.Grid(size, long).Mul(pyramid.Step)), size}
}

// open reads the photos to search, and learns their words and their scenery.
func (a *album) open(ctx context.Context) error {
	count := min(len(a.photos), searchedPhotos)
	sampled := func(i int) int { return i * len(a.photos) / count }
	if err := a.each(ctx, "Reading photos", count, func(_, i int) { a.prints[sampled(i)] = a.load(sampled(i)) }); err != nil {
		return err
	}
	seen := map[[sha256.Size]byte]bool{} // everything in a copied photo would recur
	var sides []int
	for photo, p := range a.prints {
		if p.small == nil {
			continue
		}
		if sum := sha256.Sum256(slices.Concat(p.small.Y, p.small.Cb, p.small.Cr)); !seen[sum] {
			seen[sum], a.searched, sides = true, append(a.searched, photo), append(sides, max(p.small.Rect.Dx(), p.small.Rect.Dy()))
		}
	}
	if len(a.searched) < induce.LeastPhotos {
		return fmt.Errorf("it takes at least %d different photos for something to recur, and %d could be read; add more", induce.LeastPhotos, len(a.searched))
	}
	slices.Sort(sides)
	a.model = &model.Model{Size: sides[len(sides)/2], Parts: discoveryParts}
	if err := a.learnWords(ctx); err != nil {
		return err
	}
	pictures := make([]*image.YCbCr, len(a.searched))
	for i, photo := range a.searched {
		pictures[i] = a.prints[photo].small
	}
	a.scenery = induce.NewMeanScene(pictures, a.extractors[0])
	return nil
}

func (a *album) learnWords(ctx context.Context) error {
	drawn := make([][]float32, len(a.searched))
	err := a.each(ctx, "Learning patches", len(drawn), func(_, i int) {
		count, r := simd.Pad(discoverySamples/len(drawn)), rand.New(rand.NewPCG(1, uint64(i)))
		drawn[i] = lexicon.Draw(a.model, a.prints[a.searched[i]].small, geom.Whole, count, discoveryFlatShare, r)
	})
	if err != nil {
		return err
	}
	lexicon.Cluster(a.model, slices.Concat(drawn...), discoveryWords, discoverySharpness, rand.New(rand.NewPCG(0, 0)), a.workers)
	cache := codebook.NewCache(&a.model.Parts, &a.model.Codebook)
	for range a.workers.Size() {
		a.extractors = append(a.extractors, pipeline.NewExtractor(a.model, cache, parallel.NewPool(1)))
	}
	return nil
}

func (a *album) search(ctx context.Context) (*induce.Result, error) {
	sheets := make([][]hierarchy.TokenMap, len(a.searched))
	err := a.each(ctx, "Searching", len(sheets), func(worker, i int) {
		sheets[i] = a.scenery.TokenMaps(a.prints[a.searched[i]].small, a.extractors[worker])
	})
	if err != nil {
		return nil, err
	}
	return induce.Search(ctx, sheets, discoveryWords, induce.DefaultLimits, a.workers)
}
