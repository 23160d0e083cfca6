package device

import "time"

// strangeAfter is longer than someone who passes close to the lens hides the scene.
const strangeAfter = 10 * time.Second

// strangeness follows whether a pack sees the scene that it was taught on.
type strangeness struct {
	since       time.Time // zero while it does
	lasts, told bool
}

// note reports true once: when another scene has first lasted.
func (s *strangeness) note(now time.Time, unfamiliar bool) (news bool) {
	switch {
	case !unfamiliar:
		s.since = time.Time{}
	case s.since.IsZero():
		s.since = now
	}
	s.lasts = unfamiliar && now.Sub(s.since) >= strangeAfter
	news, s.told = s.lasts && !s.told, s.told || s.lasts
	return news
}
