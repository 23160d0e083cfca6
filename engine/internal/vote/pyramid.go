package vote

import (
	"cmp"
	"image"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// Hit is a scored window.
type Hit struct {
	Place
	Box   geom.Box
	Score float32
}

// Votes are what the compositions of a frame say for one template. They are kept for the next frame.
type Votes struct {
	template *model.Template
	frame    int
	planes   [][]float32 // for each level, a plane for each grid cell
}

// ScorePyramid sums votes into the scores of windows, for one template at a time.
type ScorePyramid struct {
	template  *model.Template
	current   bool // whether the votes are this template's, from the frame before
	first     int
	scoreMaps []scoreMap
	peaks     []Hit
}

// NewScorePyramid allocates for the levels from first on.
func NewScorePyramid(grids []image.Point, first int) *ScorePyramid {
	b := &ScorePyramid{first: first}
	room := 0
	for level := first; level < len(grids); level++ {
		b.scoreMaps = append(b.scoreMaps, newScoreMap(level, grids[level]))
		room += cap(b.scoreMaps[level-first].peaks)
	}
	b.peaks = make([]Hit, 0, room)
	return b
}

// NewVotes allocates for any pyramid with the same levels.
func (b *ScorePyramid) NewVotes() *Votes {
	v := new(Votes)
	for i := range b.scoreMaps {
		v.planes = append(v.planes, make([]float32, model.GridCells*b.scoreMaps[i].plane))
	}
	return v
}

// Open starts to score a template on a numbered frame. If the votes are that template's from the
// frame before, they are kept for all areas that have not changed.
func (b *ScorePyramid) Open(template *model.Template, frame int, votes *Votes) {
	b.template, b.current = template, votes.template == template && votes.frame+1 == frame
	votes.template, votes.frame = template, frame
	for i := range b.scoreMaps {
		b.scoreMaps[i].votes = votes.planes[i]
	}
}

// Update scores one level, in which some areas have changed. Different levels may be updated at the same time.
func (b *ScorePyramid) Update(level int, field *compose.Field, changed []image.Rectangle, scratch *Scratch) {
	s := &b.scoreMaps[level-b.first]
	s.peaks = s.peaks[:0]
	for w := range b.template.Windows {
		if Tried(&b.template.Windows[w], level, s.grid) {
			if !b.current {
				changed = []image.Rectangle{{Max: s.grid}}
			}
			for _, area := range changed {
				s.project(b.template, field, area)
			}
			s.fillOverhang()
			s.sum(b.template, scratch)
			s.findPeaks(b.template, scratch)
			return
		}
	}
}

// Score returns the score of a window that is Tried, at one of its Positions.
func (b *ScorePyramid) Score(p Place) float32 {
	s := &b.scoreMaps[p.Level-b.first]
	return s.scores[p.Window*s.plane+s.index(p.At)] + b.template.Bias(p.Window, p.Level)
}

// Peaks returns the local maxima of all levels, best first.
func (b *ScorePyramid) Peaks() []Hit {
	b.peaks = b.peaks[:0]
	for i := range b.scoreMaps {
		b.peaks = append(b.peaks, b.scoreMaps[i].peaks...)
	}
	slices.SortFunc(b.peaks, func(x, y Hit) int { return cmp.Compare(y.Score, x.Score) })
	return b.peaks
}

// Best appends the boxes that are worth verifying, best first.
func (b *ScorePyramid) Best(dst []Hit, search *model.Search) []Hit {
	start := len(dst)
	repeats := func(box geom.Box) bool {
		return slices.ContainsFunc(dst[start:], func(kept Hit) bool { return kept.Box.IoU(box) > search.PreNMSIoU })
	}
	for _, hit := range b.Peaks() {
		if n := len(dst) - start; n == search.Boxes || n >= search.Verified && hit.Score < search.Promising {
			break
		}
		if repeats(hit.Box) {
			continue
		}
		hit.Box = b.average(hit, search.Softness)
		if !repeats(hit.Box) {
			dst = append(dst, hit)
		}
	}
	return dst
}

// average places a box between the grid's positions and scales: it is the mean of the windows
// round a peak that score nearly as well.
func (b *ScorePyramid) average(peak Hit, softness float32) geom.Box {
	var sum geom.Box
	var total float32
	centreX, centreY := (peak.Box.Left+peak.Box.Right)/2, (peak.Box.Top+peak.Box.Bottom)/2
	for i := max(peak.Level-b.first-1, 0); i < min(peak.Level-b.first+2, len(b.scoreMaps)); i++ {
		s := &b.scoreMaps[i]
		for w := range b.template.Windows {
			window := &b.template.Windows[w]
			if !Tried(window, s.level, s.grid) {
				continue
			}
			// The two or three positions each way whose centres are nearest.
			x, y := centreX*float32(s.grid.X)-float32(window.Width)/2, centreY*float32(s.grid.Y)-float32(window.Height)/2
			near := image.Rect(floor(x-0.25), floor(y-0.25), floor(x+2.25), floor(y+2.25)).Intersect(Positions(window, s.grid))
			least := peak.Score - softness - b.template.Bias(w, s.level)
			for at := near.Min; at.Y < near.Max.Y; at.Y++ {
				for at.X = near.Min.X; at.X < near.Max.X; at.X++ {
					weight := s.scores[w*s.plane+s.index(at)] - least
					if weight <= 0 {
						continue
					}
					weight = min(weight, softness) // a better window belongs to another peak
					sum, total = sum.Plus(Box(window, at, s.grid), weight*weight), total+weight*weight
				}
			}
		}
	}
	if total == 0 {
		return peak.Box
	}
	return geom.Box{}.Plus(sum, 1/total)
}

// floor is right for the positions that a window can have.
func floor(v float32) int { return int(v+model.MaxWindowSide) - model.MaxWindowSide }
