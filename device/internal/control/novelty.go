package control

import "time"

const (
	// noveltyAfter is longer than someone who passes close to the lens hides the scene.
	noveltyAfter = 10 * time.Second
	// noveltyRecovery is how much of that familiar frames must win back.
	noveltyRecovery = time.Second
)

// novelty decides when the pack has seen another scene than its own for long enough to be blind. Unfamiliar frames
// add their time and familiar ones take theirs off, so that a few of either kind change nothing.
type novelty struct {
	last  time.Time
	level time.Duration
	lasts bool
}

func (n *novelty) note(now time.Time, unfamiliar bool) {
	elapsed := min(now.Sub(n.last), noveltyAfter/3) // it takes several frames, even after a gap
	if n.last.IsZero() {
		elapsed = 0
	}
	if !unfamiliar {
		elapsed = -elapsed
	}
	n.last, n.level = now, min(max(n.level+elapsed, 0), noveltyAfter)
	switch {
	case n.level == noveltyAfter:
		n.lasts = true
	case n.lasts && n.level <= noveltyAfter-noveltyRecovery:
		n.lasts, n.level = false, 0
	}
}
