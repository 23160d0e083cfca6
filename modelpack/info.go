package modelpack

// Info describes a pack.
type Info struct {
	Format     int       `json:"format"`
	Categories []string  `json:"categories"`
	Thresholds []float64 `json:"thresholds"` // the confidence at which each category counts as found
	Size       int       `json:"size"`       // the long side, in pixels, that frames are scaled to
	Words      int       `json:"words"`
	Sampling   string    `json:"sampling"`
	Terms      []string  `json:"terms"`
}

// Info describes the pack.
func (p *Pack) Info() Info {
	m := p.model()
	info := Info{Format: format, Size: m.Size, Words: len(m.Codebook.Words), Sampling: "grid", Terms: []string{"context", "vote", "bags"}}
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
