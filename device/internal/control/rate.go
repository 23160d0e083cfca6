package control

import (
	"time"
)

// frameRate measures the rate of frames.
type frameRate struct {
	frames   int64
	last     time.Time
	interval float64 // a running mean, in seconds
}

func (r *frameRate) note(now time.Time) {
	const memory = 10 // frames
	if r.frames > 0 {
		r.interval += (now.Sub(r.last).Seconds() - r.interval) / float64(min(r.frames, memory))
	}
	r.frames, r.last = r.frames+1, now
}

func (r *frameRate) perSecond() float64 {
	if r.interval <= 0 {
		return 0
	}
	return 1 / r.interval
}
