package learn

// Options tune training. The zero value is the default.
type Options struct {
	// Size is the long side, in pixels, that photos and frames are scaled to. 0 chooses it.
	Size int
	// Seed varies the random draws. The same photos and seed give the same pack on one machine.
	Seed uint64
	// Progress, if set, is told how far each step has come. Calls never overlap.
	Progress func(step string, done, total int)
}
