package upright

import (
	"cmp"
	"image"
	"math"
	"slices"

	"seelatch/engine/internal/codebook"
	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/parallel"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/pyramid"
	"seelatch/engine/internal/warp"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// mostPatches bounds the cost of a frame. Further detections keep their boxes.
const mostPatches = 8

// Refiner runs a model's upright one.
type Refiner struct {
	model     *model.Model
	extractor *pipeline.Extractor
	locator   *pipeline.Locator
	patch     *image.YCbCr
	found     []oriented
	result    []pipeline.Candidate
}

// oriented is a candidate whose rectangle is turned.
type oriented struct {
	pipeline.Candidate
	x, y, sin, cos  float64
	breadth, length float64
}

// NewRefiner takes a model that has an upright one.
func NewRefiner(m *model.Model, workers *parallel.Pool) *Refiner {
	u := m.Upright
	extractor := pipeline.NewExtractor(&u.Model, codebook.NewCache(&u.Parts, &u.Codebook), workers)
	return &Refiner{model: m, extractor: extractor, locator: pipeline.NewLocator(extractor), patch: image.NewYCbCr(image.Rect(0, 0, u.Width, u.Size), image.YCbCrSubsampleRatio420)}
}

// Refine replaces each detection of a slender category by those in its patch, if there are any. It takes the
// decided candidates, and their frame at the working size. The result holds until the next call.
func (r *Refiner) Refine(candidates []pipeline.Candidate, picture [3]pyramid.Plane) []pipeline.Candidate {
	r.found, r.result = r.found[:0], r.result[:0]
	patches := 0
	for _, c := range candidates {
		if patches < mostPatches && fires(r.model, c) && r.model.Upright.CategoryNumber(r.model.Categories[c.Category].Name) >= 0 {
			patches++
			if r.search(c, picture) {
				continue
			}
		}
		r.result = append(r.result, c)
	}
	// What is left of the first look must not repeat the second.
	r.result = slices.DeleteFunc(r.result, func(c pipeline.Candidate) bool {
		return slices.ContainsFunc(r.found, func(o oriented) bool {
			return o.Category == c.Category && o.Box.IoU(c.Box) > r.model.Search.NMSIoU
		})
	})
	slices.SortFunc(r.found, func(a, b oriented) int { return cmp.Compare(b.LogOdds, a.LogOdds) })
	kept := r.found[:0]
	for _, o := range r.found {
		if !slices.ContainsFunc(kept, o.repeats) {
			kept, r.result = append(kept, o), append(r.result, o.Candidate)
		}
	}
	slices.SortFunc(r.result, func(a, b pipeline.Candidate) int { return cmp.Compare(b.LogOdds, a.LogOdds) })
	return r.result
}

func fires(m *model.Model, c pipeline.Candidate) bool {
	return fit.Sigmoid(c.LogOdds) >= float64(m.Categories[c.Category].Threshold)
}

// search adds the detections in a candidate's patch, and reports whether any lies in its box.
func (r *Refiner) search(around pipeline.Candidate, picture [3]pyramid.Plane) (inBox bool) {
	u, size, patch := r.model.Upright, picture[0].Size, r.patch.Rect.Size()
	area := around.Box.Rect(size)
	pose := Pose{float64(area.Min.X+area.Max.X) / 2, float64(area.Min.Y+area.Max.Y) / 2, dominantGradient(picture[0], area), float64(u.Scale)}
	back := pose.Back(patch)
	warp.Picture(r.patch, picture, back)
	r.extractor.Extract(r.patch)
	for _, c := range pipeline.Decide(r.locator.Locate(u.Categories, &u.BoxRegressor).Candidates, &u.Model) {
		if !fires(&u.Model, c) {
			continue
		}
		o := oriented{Candidate: c, breadth: pose.Scale * float64(c.Box.Width()) * float64(patch.X), length: pose.Scale * float64(c.Box.Height()) * float64(patch.Y)}
		o.x, o.y = back.Apply(float64(c.Box.Left+c.Box.Right)/2*float64(patch.X), float64(c.Box.Top+c.Box.Bottom)/2*float64(patch.Y))
		o.sin, o.cos = math.Sincos(pose.Angle)
		o.Category, o.Box = r.model.CategoryNumber(u.Categories[c.Category].Name), o.bounds(size)
		// Beyond the picture, a patch shows only its edge drawn out.
		if x, y := float32(o.x)/float32(size.X), float32(o.y)/float32(size.Y); geom.Whole.Holds(x, y) {
			r.found, inBox = append(r.found, o), inBox || around.Box.Holds(x, y)
		}
	}
	return inBox
}

func (o oriented) bounds(picture image.Point) geom.Box {
	sin, cos, w, h := math.Abs(o.sin), math.Abs(o.cos), float64(picture.X), float64(picture.Y)
	across, down := (cos*o.breadth+sin*o.length)/2, (sin*o.breadth+cos*o.length)/2
	box := geom.Box{Left: float32((o.x - across) / w), Top: float32((o.y - down) / h), Right: float32((o.x + across) / w), Bottom: float32((o.y + down) / h)}
	return box.Intersect(geom.Whole)
}

// repeats reports whether the centre lies in another rectangle of the category.
func (o oriented) repeats(other oriented) bool {
	x, y := o.x-other.x, o.y-other.y
	return o.Category == other.Category && math.Abs(x*other.cos+y*other.sin) < other.breadth/2 && math.Abs(y*other.cos-x*other.sin) < other.length/2
}
