package hierarchy

import (
	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/geom"
	"seelatch/internal/model"
)

// Sighting is where a part was found, and how large a composition is there, in shares of the frame.
type Sighting struct{ X, Y, Width, Height float32 }

// Sighting places an instance in the frame.
func (p *Parse) Sighting(instance *Instance) Sighting {
	w, h := 1/float32(p.Sheet.Grid.X), 1/float32(p.Sheet.Grid.Y)
	return Sighting{instance.X * w, instance.Y * h, w, h}
}

// Box is where the object is, if it has the given frame about this part.
func (s Sighting) Box(f model.Frame) geom.Box {
	box := geom.Box{Left: s.X + f[0]*s.Width, Top: s.Y + f[1]*s.Height, Right: s.X + f[2]*s.Width, Bottom: s.Y + f[3]*s.Height}
	return box.Intersect(geom.Whole)
}

// Frame measures a box from this part, and so aligns photos that have the part in different places and sizes.
func (s Sighting) Frame(b geom.Box) model.Frame {
	return model.Frame{(b.Left - s.X) / s.Width, (b.Top - s.Y) / s.Height, (b.Right - s.X) / s.Width, (b.Bottom - s.Y) / s.Height}
}

// Support is 1 if one of a part's sightings puts the object in a box, and falls to 0 as the best of them overlaps it less.
func Support(sightings []Sighting, frame model.Frame, box geom.Box) float32 {
	const none, full = 0.2, 0.6
	best := float32(none)
	for _, s := range sightings {
		best = max(best, s.Box(frame).IoU(box))
	}
	return (min(best, full) - none) / (full - none)
}

// Finder looks for a hierarchy's parts in frames: for each once, however many categories use it. It allocates only when it is made.
type Finder struct {
	Sightings [][]Sighting // by part

	hierarchy *model.Hierarchy
	sheet     Sheet
	parse     *Parse
}

// NewFinder allocates for any frame.
func NewFinder(h *model.Hierarchy, words int) *Finder {
	f := &Finder{hierarchy: h, sheet: Sheet{Tokens: make([]Token, 0, 2*MaxTokens)}, parse: NewParse(words, len(h.Parts))}
	for range h.Parts {
		f.Sightings = append(f.Sightings, make([]Sighting, 0, (model.MaxLevel+1)*MaxInstances))
	}
	return f
}

// Find parses a frame's fields.
func (f *Finder) Find(fields []compose.Field) {
	for part := range f.Sightings {
		f.Sightings[part] = f.Sightings[part][:0]
	}
	if len(f.Sightings) == 0 {
		return
	}
	for l := range fields {
		f.sheet.Peaks(&fields[l], nil, f.hierarchy.Peaks)
		f.parse.Run(&f.sheet, f.hierarchy.Parts)
		f.parse.AppendSightings(f.Sightings)
	}
}

// AppendSightings adds to each part's sightings.
func (p *Parse) AppendSightings(sightings [][]Sighting) {
	for part := range sightings {
		instances := p.Of(part)
		for i := range instances {
			sightings[part] = append(sightings[part], p.Sighting(&instances[i]))
		}
	}
}

// Weigh is the hierarchy's term for a box, given the sightings of each part: 0 if no clue supports it.
func Weigh(clues []model.Clue, sightings [][]Sighting, box geom.Box) (sum float32) {
	for _, clue := range clues {
		sum += clue.Weight * Support(sightings[clue.Part], clue.Frame, box)
	}
	return sum
}
