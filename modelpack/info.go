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
