package learn

import (
	"cmp"
	"image"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/geom"
	"seelatch/engine/internal/vote"
	"seelatch/internal/model"
)

var (
	wrongOverlap = float32(0.3) // a window that overlaps no instance more than this is wrong
	leastOverlap = float32(0.5)
	rightWindows = 2
	latentWeight = float32(0)
	nearMisses   = 1
)

// miner picks the windows to learn from in one photo, whose compositions its eye holds.
type miner struct {
	trainer *trainer
	eye     eye
	example *example
	random  *rand.Rand
	quota   int // of wrong windows
}

// pair is one window as the vote sees it, and as verification does.
type pair struct{ window, bags fit.Sample }

func (m *miner) samples(p *pupil) []pair {
	var marks []mark
	for _, mk := range m.example.marks {
		if mk.category == p.category {
			marks = append(marks, mk)
		}
	}
	// Where nobody marked the instances there may be more of them, so only a badly placed box is known to be wrong.
	complete := !m.example.shows(p.category) || m.example.given(p.category)
	wrong := func(box geom.Box) bool {
		return !slices.ContainsFunc(marks, func(mk mark) bool { return mk.box.IoU(box) > wrongOverlap }) &&
			(complete || slices.ContainsFunc(marks, func(mk mark) bool { return mk.box.IoU(box) > 0.1 }))
	}
	var ballot *vote.Ballot
	var wrongs, rights []vote.Hit
	if p.template.Weights == nil {
		wrongs = m.randomWindows(&p.template)
	} else {
		ballot = m.eye.Ballot(&p.template)
		wrongs = ballot.Peaks()
	}
	wrongs = firstWrong(wrongs, m.quota, wrong)
	for _, mk := range marks {
		if mk.difficult {
			continue
		}
		near := m.windowsNear(&p.template, mk.box, ballot)
		slices.SortStableFunc(near, byScore)
		for _, miss := range firstWrong(near, nearMisses, wrong) {
			if !slices.ContainsFunc(wrongs, func(h vote.Hit) bool { return h.Place == miss.Place }) {
				wrongs = append(wrongs, miss)
			}
		}
		near = slices.DeleteFunc(near, func(h vote.Hit) bool { return mk.box.IoU(h.Box) < leastOverlap })
		for i := range near {
			near[i].Score = mk.box.IoU(near[i].Box) + latentWeight*near[i].Score
		}
		slices.SortStableFunc(near, byScore)
		rights = append(rights, near[:min(len(near), rightWindows)]...)
	}
	var samples []pair
	for i, hit := range slices.Concat(rights, wrongs) {
		samples = append(samples, pair{
			fit.Sample{X: m.describe(&p.template, hit.Place), Positive: i < len(rights)},
			fit.Sample{X: slices.Clone(m.eye.Bags(hit.Box)), Positive: i < len(rights)},
		})
	}
	return samples
}

func byScore(a, b vote.Hit) int { return cmp.Compare(b.Score, a.Score) }

// firstWrong takes wrong windows from a list that is best first, while they are within the margin.
func firstWrong(hits []vote.Hit, most int, wrong func(geom.Box) bool) []vote.Hit {
	var taken []vote.Hit
	for _, hit := range hits {
		if len(taken) == most || hit.Score < -1 {
			break
		}
		if wrong(hit.Box) {
			taken = append(taken, hit)
		}
	}
	return taken
}

func (m *miner) hit(template *model.Template, place vote.Place) vote.Hit {
	return vote.Hit{Place: place, Box: vote.Box(&template.Windows[place.Window], place.At, m.eye.Grids[place.Level])}
}

func (m *miner) randomWindows(template *model.Template) []vote.Hit {
	var hits []vote.Hit
	for range 8 * m.quota {
		level, w := m.random.IntN(len(m.eye.Grids)), m.random.IntN(len(template.Windows))
		if window, grid := &template.Windows[w], m.eye.Grids[level]; vote.Tried(window, level, grid) {
			area := vote.Positions(window, grid)
			at := area.Min.Add(image.Pt(m.random.IntN(area.Dx()), m.random.IntN(area.Dy())))
			hits = append(hits, m.hit(template, vote.Place{Level: level, Window: w, At: at}))
		}
	}
	return hits
}

// windowsNear lists the windows that overlap a box by a fifth or more, scored by the ballot or else at random.
func (m *miner) windowsNear(template *model.Template, box geom.Box, ballot *vote.Ballot) []vote.Hit {
	const least = 0.2
	var hits []vote.Hit
	for level, grid := range m.eye.Grids {
		under := box.Rect(grid)
		for w := range template.Windows {
			window := &template.Windows[w]
			ratio := float32(window.Width*window.Height) / float32(under.Dx()*under.Dy())
			if !vote.Tried(window, level, grid) || ratio < least || ratio > 1/least {
				continue
			}
			area := image.Rectangle{Min: under.Min.Sub(image.Pt(window.Width-1, window.Height-1)), Max: under.Max}.Intersect(vote.Positions(window, grid))
			for i := range area.Dx() * area.Dy() {
				hit := m.hit(template, vote.Place{Level: level, Window: w, At: area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx()))})
				if box.IoU(hit.Box) < least {
					continue
				}
				if hit.Score = 1e-3 * m.random.Float32(); ballot != nil {
					hit.Score = ballot.Score(hit.Place)
				}
				hits = append(hits, hit)
			}
		}
	}
	return hits
}

func (m *miner) describe(template *model.Template, place vote.Place) []float32 {
	dims := m.trainer.model.Dims()
	size := model.GridCells * dims
	x := make([]float32, size+extras)
	m.eye.Pooler.Pool(x, &m.eye.Fields[place.Level], vote.Rect(&template.Windows[place.Window], place.At))
	m.trainer.whitener.Apply(x[:size], 1.0/model.GridSide)
	shareCells(x[:size], dims)
	x[size], x[size+1+place.Window] = 1, windowBias
	for level := range place.Level {
		x[size+1+model.MaxWindows+level] = levelBias
	}
	return x
}
