package modelpack

import "math"

// Info describes a pack.
type Info struct {
	Format     int       `json:"format"`
	Categories []string  `json:"categories"`
	Thresholds []float64 `json:"thresholds"` // the confidence at which each category counts as found
	Size       int       `json:"size"`       // the long side, in pixels, that frames are scaled to
	Words      int       `json:"words"`
	Sampling   string    `json:"sampling"`
	Terms      []string  `json:"terms"`
	// Crop is the left, top, right and bottom of the part of each frame that is looked at, in fractions. It is nil for all.
	Crop *[4]float64 `json:"crop,omitempty"`
	// AnyAngle and Exact are the choices that the pack was taught with.
	AnyAngle bool `json:"any_angle,omitempty"`
	Exact    bool `json:"exact,omitempty"`
}

// Info describes the pack.
func (p *Pack) Info() Info {
	m := p.model()
	info := Info{Format: m.Format(), Size: m.Size, Words: len(m.Codebook.Words), Sampling: "grid", Terms: []string{"context", "vote", "bags"}}
	info.AnyAngle, info.Exact = m.AnyAngle, m.Exact
	if b := m.Crop; b != nil {
		// Rounded, so that 0.1 reads as it was typed.
		side := func(v float32) float64 { return math.Round(float64(v)*1e6) / 1e6 }
		info.Crop = &[4]float64{side(b.Left), side(b.Top), side(b.Right), side(b.Bottom)}
	}
	if m.Discriminates() {
		info.Terms = append(info.Terms, "discriminant")
	}
	if m.Upright != nil {
		info.Terms = append(info.Terms, "upright")
	}
	if m.Hierarchy != nil {
		info.Terms = append(info.Terms, "hierarchy")
	}
	if m.Verifier != nil {
		info.Terms = append(info.Terms, "compositions", "pairs")
	}
	if m.Paper != nil {
		info.Sampling, info.Terms = "harris", []string{"context", "compositions", "pairs"}
	}
	for i := range m.Categories {
		info.Categories = append(info.Categories, m.Categories[i].Name)
		info.Thresholds = append(info.Thresholds, float64(m.Categories[i].Threshold))
	}
	return info
}
