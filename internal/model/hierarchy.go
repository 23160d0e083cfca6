package model

import "slices"

// What a hierarchy may hold.
const (
	MaxPairs       = 2048
	MaxPairLevel   = 8
	MaxPartWeights = 32
)

// Hierarchy is the parts that all categories share, after Yuille.
type Hierarchy struct {
	Peaks Peaks
	Parts []Pair // children before their parents
}

// Peaks says what a peak of a word needs to be a token.
type Peaks struct {
	Strength float32 // the root of the word's share of the composition
	Edges    float32 // the squared length of the descriptor's edge blocks: a flat patch has no place
}

// Pair is one part of a hierarchy: two children, and a Gaussian over the step from the first to the second,
// in compositions (Yuille's Eq. 5). The children of a level-1 part are words. Those of any other are earlier parts.
type Pair struct {
	Level    int
	Children [2]int
	X, Y     float32 // the mean step
	// A step's error (x, y) becomes two standard normal values: Across·x + Shear·y, and Down·y.
	Across, Shear, Down float32
}

// PartWeight is a part that is evidence for a category, and where it puts the box.
type PartWeight struct {
	Part   int
	Weight float32
	Frame  Frame
}

// Frame is the left, top, right and bottom of an object's box, in compositions from a part of it.
type Frame [4]float32

// validHierarchy checks the hierarchy, if there is one, and every weight that points into it.
func (m *Model) validHierarchy() bool {
	var parts []Pair
	if h := m.Hierarchy; h != nil {
		parts = h.Parts
		if len(parts) > MaxPairs || !within(0.01, 1, h.Peaks.Strength) || !within(0, 1, h.Peaks.Edges) {
			return false
		}
	}
	for i, p := range parts {
		if !p.follows(parts[:i], len(m.Codebook.Words)) || !within(-100, 100, p.X, p.Y, p.Shear) || !within(0.01, 100, p.Across, p.Down) {
			return false
		}
	}
	return !slices.ContainsFunc(m.Categories, func(c Category) bool {
		return len(c.PartWeights) > MaxPartWeights || slices.ContainsFunc(c.PartWeights, func(weight PartWeight) bool {
			f := weight.Frame
			return weight.Part < 0 || weight.Part >= len(parts) || !bounded(weight.Weight) || !bounded(f[:]...) || f[0] >= f[2] || f[1] >= f[3]
		})
	})
}

// follows reports whether a part's children exist, and its level is one above theirs.
func (p *Pair) follows(earlier []Pair, words int) bool {
	a, b := p.Children[0], p.Children[1]
	if p.Level == 1 {
		return min(a, b) >= 0 && max(a, b) < words
	}
	return min(a, b) >= 0 && max(a, b) < len(earlier) && p.Level <= MaxPairLevel && p.Level == 1+max(earlier[a].Level, earlier[b].Level)
}
