package control

import "time"

// noveltyAfter is longer than someone who passes close to the lens hides the scene.
const noveltyAfter = 10 * time.Second

// novelty follows whether a pack sees the scene that it was taught on.
type novelty struct {
	since       time.Time // zero while it does
	lasts, told bool
}

// note reports true once: when another scene has first lasted.
func (s *novelty) note(now time.Time, unfamiliar bool) (news bool) {
	switch {
	case !unfamiliar:
		s.since = time.Time{}
	case s.since.IsZero():
		s.since = now
	}
	s.lasts = unfamiliar && now.Sub(s.since) >= noveltyAfter
	news, s.told = s.lasts && !s.told, s.told || s.lasts
	return news
}
