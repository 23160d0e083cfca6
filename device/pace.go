package device

import (
	"time"

	"seelatch/device/internal/scene"
)

// idleAfter is how long the picture must stand still before fewer frames are looked at.
const idleAfter = 10 * time.Second

// pace measures the rate of frames.
type pace struct {
	frames   int64
	last     time.Time
	interval float64 // a running mean, in seconds
}

func (p *pace) note(now time.Time) {
	const memory = 10 // frames
	if p.frames > 0 {
		p.interval += (now.Sub(p.last).Seconds() - p.interval) / float64(min(p.frames, memory))
	}
	p.frames, p.last = p.frames+1, now
}

func (p *pace) rate() float64 {
	if p.interval <= 0 {
		return 0
	}
	return 1 / p.interval
}

// stillness tells when nothing has moved for a while. It compares with the last picture that differed, so that a
// slow change adds up.
type stillness struct {
	picture scene.Thumbnail
	since   time.Time
}

func (s *stillness) idle(now time.Time, picture *scene.Thumbnail) bool {
	if s.since.IsZero() || !scene.NearCopy(&s.picture, picture) {
		s.picture, s.since = *picture, now
	}
	return now.Sub(s.since) >= idleAfter
}
