package hierarchy

import (
	"seelatch/engine/internal/compose"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// Occurrence is where a part was found, and how large a composition is there, in shares of the frame.
type Occurrence struct{ X, Y, Width, Height float32 }

// Occurrence places an instance in the frame.
func (p *Parse) Occurrence(instance *Instance) Occurrence {
	w, h := 1/float32(p.TokenMap.Grid.X), 1/float32(p.TokenMap.Grid.Y)
	return Occurrence{instance.X * w, instance.Y * h, w, h}
}

// Box is where the object is, if it has the given frame about this part.
func (s Occurrence) Box(f model.Frame) geom.Box {
	box := geom.Box{Left: s.X + f[0]*s.Width, Top: s.Y + f[1]*s.Height, Right: s.X + f[2]*s.Width, Bottom: s.Y + f[3]*s.Height}
	return box.Intersect(geom.Whole)
}

// Frame measures a box from this part, and so aligns photos that have the part in different places and sizes.
func (s Occurrence) Frame(b geom.Box) model.Frame {
	return model.Frame{(b.Left - s.X) / s.Width, (b.Top - s.Y) / s.Height, (b.Right - s.X) / s.Width, (b.Bottom - s.Y) / s.Height}
}

// Support is 1 if one of a part's occurrences puts the object in a box, and falls to 0 as the best of them overlaps it less.
func Support(occurrences []Occurrence, frame model.Frame, box geom.Box) float32 {
	const none, full = 0.2, 0.6
	best := float32(none)
	for _, s := range occurrences {
		best = max(best, s.Box(frame).IoU(box))
	}
	return (min(best, full) - none) / (full - none)
}

// Finder looks for a hierarchy's parts in frames: for each once, however many categories use it. It allocates only when it is made.
type Finder struct {
	Occurrences [][]Occurrence // by part

	hierarchy *model.Hierarchy
	tokenMap  TokenMap
	parse     *Parse
}

// NewFinder allocates for any frame.
func NewFinder(h *model.Hierarchy, words int) *Finder {
	f := &Finder{hierarchy: h, tokenMap: TokenMap{Tokens: make([]Token, 0, 2*MaxTokens)}, parse: NewParse(words, len(h.Parts))}
	for range h.Parts {
		f.Occurrences = append(f.Occurrences, make([]Occurrence, 0, (model.MaxLevel+1)*MaxInstances))
	}
	return f
}

// Find parses a frame's fields.
func (f *Finder) Find(fields []compose.Field) {
	for part := range f.Occurrences {
		f.Occurrences[part] = f.Occurrences[part][:0]
	}
	if len(f.Occurrences) == 0 {
		return
	}
	for l := range fields {
		f.tokenMap.Peaks(&fields[l], nil, f.hierarchy.Peaks)
		f.parse.Run(&f.tokenMap, f.hierarchy.Parts)
		f.parse.AppendOccurrences(f.Occurrences)
	}
}

// AppendOccurrences adds to each part's occurrences.
func (p *Parse) AppendOccurrences(occurrences [][]Occurrence) {
	for part := range occurrences {
		instances := p.Of(part)
		for i := range instances {
			occurrences[part] = append(occurrences[part], p.Occurrence(&instances[i]))
		}
	}
}

// Score is the hierarchy's term for a box, given the occurrences of each part: 0 if no weighted part supports it.
func Score(weights []model.PartWeight, occurrences [][]Occurrence, box geom.Box) (sum float32) {
	for _, weight := range weights {
		sum += weight.Weight * Support(occurrences[weight.Part], weight.Frame, box)
	}
	return sum
}
