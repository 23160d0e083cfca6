package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"seelatch/engine"
	"seelatch/engine/learn"
	"seelatch/modelpack"
	"seelatch/tools/internal/dataset"
	"seelatch/tools/internal/eval"
)

// detectAll runs a pack on the labelled photos of a folder.
func (b *bench) detectAll(path, folder string) (*modelpack.Pack, []learn.Photo, []engine.Result, error) {
	pack, packErr := modelpack.Load(path)
	set, setErr := dataset.Read(context.Background(), filepath.Join(b.data, folder), dataset.Options{Testing: true})
	if err := errors.Join(packErr, setErr); err != nil {
		return nil, nil, nil, err
	}
	detector := engine.New(pack, engine.Options{NoReuse: true})
	var results []engine.Result
	for _, p := range set.Photos {
		frame, err := p.Load()
		if err != nil {
			return nil, nil, nil, err
		}
		r := detector.Detect(frame)
		results = append(results, engine.Result{Detections: slices.Clone(r.Detections), Candidates: slices.Clone(r.Candidates)})
	}
	return pack, set.Photos, results, nil
}

// calibration compares the confidences of boxes with how often they are right.
func calibration(folder string) check {
	return func(b *bench, path string) ([]figure, error) {
		pack, photos, results, err := b.detectAll(path, folder)
		if err != nil {
			return nil, err
		}
		r := eval.Reliability(pack.Info().Categories, photos, results)
		sure := r.Between(0.8, 1)
		return []figure{
			noted("calibration error", r.Miscalibration(), "points"),
			{name: "boxes at 0.8 or more", measured: fmt.Sprintf("%d: claim %.0f%%, %.0f%% right", sure.Count, sure.Claimed, sure.Right), met: true},
		}, nil
	}
}

// staysQuiet counts the photos of another scene, with no label of the pack's, in which it finds something.
func staysQuiet(folder string, most float64) check {
	return func(b *bench, path string) ([]figure, error) {
		pack, photos, results, err := b.detectAll(path, folder)
		if err != nil {
			return nil, err
		}
		var fired, all int
		for i, p := range photos {
			if !slices.ContainsFunc(pack.Info().Categories, func(c string) bool { return slices.Contains(p.Labels, c) }) {
				all, fired = all+1, fired+min(len(results[i].Detections), 1)
			}
		}
		return []figure{atMost(fmt.Sprintf("fires on %d photos of %s", all, folder), 100*float64(fired)/float64(all), most, "%")}, nil
	}
}
