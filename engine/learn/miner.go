package learn

import (
	"image"
	"math/rand/v2"
	"slices"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/vote"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

const (
	wrongOverlap = 0.3 // a window that overlaps no instance more than this is wrong
	leastOverlap = 0.5 // of a right one
	// jitter is how far the sides of a true box are moved for verification, as a share of its size.
	jitter = 0.06
)

// miner picks the windows to learn from in one photo, whose compositions its eye holds.
type miner struct {
	trainer *trainer
	eye     eye
	example *example
	random  *rand.Rand
	quota   int // of wrong windows
}

// harvest is what one photo teaches a category's vote, and its verification.
type harvest struct{ windows, bags []fit.Sample }

func (m *miner) harvest(p *pupil) (h harvest) {
	rights, wrongs := m.windows(p)
	for i, hit := range slices.Concat(rights, wrongs) {
		h.windows = append(h.windows, fit.Sample{X: m.describe(&p.template, hit.Place), Positive: i < len(rights)})
		h.bags = append(h.bags, m.bags(hit.Box, i < len(rights)))
	}
	// Verification takes any box, so it is also shown the true ones: its own twice, and those of its rivals.
	for _, mk := range m.example.marks {
		switch {
		case mk.difficult:
		case mk.category == p.category:
			h.bags = append(h.bags, m.bags(m.jittered(mk.box, jitter), true), m.bags(m.jittered(mk.box, jitter), true))
		case m.wrong(p.category, mk.box) && (!mk.found || !m.example.shows(p.category)):
			h.bags = append(h.bags, m.bags(m.jittered(mk.box, jitter), false))
		}
	}
	return h
}

func (m *miner) bags(box geom.Box, positive bool) fit.Sample {
	return fit.Sample{X: slices.Clone(m.eye.Bags(box)), Positive: positive}
}

func (m *miner) jittered(b geom.Box, share float32) geom.Box {
	draw := func(side float32) float32 { return side * share * float32(min(max(m.random.NormFloat64(), -3), 3)) }
	return b.Plus(geom.Box{Left: draw(b.Width()), Top: draw(b.Height()), Right: draw(b.Width()), Bottom: draw(b.Height())}, 1).Intersect(geom.Whole)
}

// wrong reports whether a box is known not to hold a category. Where nobody marked the instances there
// may be more of them, so only a badly placed box is.
func (m *miner) wrong(category int, box geom.Box) bool {
	var overlap float32
	for _, mk := range m.example.marks {
		if mk.category == category {
			overlap = max(overlap, mk.box.IoU(box))
		}
	}
	return overlap <= wrongOverlap && (overlap > 0.1 || !m.example.shows(category) || m.example.given(category))
}

// windows returns the window that fits each instance best, and the wrong ones that score best: anywhere, and beside each instance.
func (m *miner) windows(p *pupil) (rights, wrongs []vote.Hit) {
	var ballot *vote.ScorePyramid
	if p.template.Weights == nil {
		wrongs = m.randomWindows(&p.template)
	} else {
		ballot = m.eye.ScorePyramid(&p.template)
		wrongs = ballot.Peaks()
	}
	wrongs = m.firstWrong(p.category, wrongs)
	for _, mk := range m.example.marks {
		if mk.category != p.category || mk.difficult {
			continue
		}
		right, miss, closest := vote.Hit{}, vote.Hit{Score: -1}, float32(0)
		for _, hit := range m.windowsNear(&p.template, mk.box, ballot) {
			if overlap := mk.box.IoU(hit.Box); overlap > closest {
				right, closest = hit, overlap
			}
			if hit.Score > miss.Score && m.wrong(p.category, hit.Box) {
				miss = hit
			}
		}
		if closest >= leastOverlap {
			rights = append(rights, right)
		}
		if miss.Score > -1 && !slices.ContainsFunc(wrongs, func(h vote.Hit) bool { return h.Place == miss.Place }) {
			wrongs = append(wrongs, miss)
		}
	}
	return rights, wrongs
}

// firstWrong takes wrong windows from a list that is best first, while they are within the margin.
func (m *miner) firstWrong(category int, hits []vote.Hit) []vote.Hit {
	var taken []vote.Hit
	for _, hit := range hits {
		if len(taken) == m.quota || hit.Score < -1 {
			break
		}
		if m.wrong(category, hit.Box) {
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
func (m *miner) windowsNear(template *model.Template, box geom.Box, ballot *vote.ScorePyramid) []vote.Hit {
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
	size := m.trainer.whitener.Size
	x := m.trainer.looks(m.eye, place.Level, vote.Rect(&template.Windows[place.Window], place.At))[:size+extras]
	x[size], x[size+1+place.Window] = 1, windowBias
	for level := range place.Level {
		x[size+1+model.MaxWindows+level] = levelBias
	}
	return x
}
