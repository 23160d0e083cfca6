package pipeline

import (
	"time"

	"seelatch/device/internal/thumb"
)

// IdleAfter is how long the picture must stand still before fewer frames are looked at.
const IdleAfter = 10 * time.Second

// stillness tells when nothing has moved for a while. It compares with the last picture that differed, so that a
// slow change adds up.
type stillness struct {
	picture thumb.Thumbnail
	since   time.Time
}

func (s *stillness) idle(now time.Time, picture *thumb.Thumbnail) bool {
	if s.since.IsZero() || !thumb.NearCopy(&s.picture, picture) {
		s.picture, s.since = *picture, now
	}
	return now.Sub(s.since) >= IdleAfter
}
