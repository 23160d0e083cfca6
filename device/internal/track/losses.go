package track

import "math"

// losses counts the recent detections whose tracks ended unconfirmed, and those of confirmed tracks that move.
type losses struct {
	lost, tracked float64
	latest        bool // some were lost in this frame
}

func (l *losses) nextFrame(seconds float64) {
	const memory = 60 // seconds
	fade := math.Exp(-seconds / memory)
	*l = losses{lost: fade * l.lost, tracked: fade * l.tracked}
}

func (l *losses) lose(detections int) { l.lost, l.latest = l.lost+float64(detections), true }

// keepHappening takes more than the stray boxes of any pack.
func (l *losses) keepHappening() bool {
	const fewest = 5
	return l.latest && l.lost > fewest && l.lost > l.tracked
}
