// Package rule decides from the objects in view which outputs are active. It has no clock and no I/O of its own.
package rule

import (
	"slices"
	"time"

	"seelatch/device/internal/track"
)

// Rule drives one output, calls a webhook, or both.
type Rule struct {
	Name string

	// When lists the categories that count; any of them will do.
	When       []string
	Zone       string
	Confidence float64
	// Line makes the rule fire on crossings, in one Direction or, if that is empty, in both.
	Line, Direction string
	// Count is how many objects must be there at once or, with a Line, how many crossings make one pulse.
	Count int
	Hours Hours
	// Unless lists categories that stop the rule from the first frame they are seen in, anywhere in view.
	Unless []string

	Webhook string
	Pin     string
	// Pulse is how long to switch on for. Without it, the pin is held for as long as the rule is met.
	Pulse time.Duration
	// Cooldown and MaxOn bind the pin, whichever of its rules switches it.
	Cooldown, MaxOn time.Duration
	// Repeat fires again after the cooldown for an object that is still there.
	Repeat bool
}

// Matches reports whether an object counts towards the rule.
func (r *Rule) Matches(object *track.Track) bool {
	return object.Confirmed() && slices.Contains(r.When, object.Category) && object.Best >= r.Confidence &&
		(r.Zone == "" || object.In(r.Zone))
}

func (r *Rule) allowed(now time.Time, view View) bool {
	return r.Hours.include(now) && !slices.ContainsFunc(r.Unless, view.mayShow)
}

// Span is a part of the day, in minutes after midnight. It runs over midnight if To is less than From.
type Span struct{ From, To int }

// Hours are spans of local time. None means always.
type Hours []Span

func (h Hours) include(now time.Time) bool {
	if len(h) == 0 {
		return true
	}
	minute := now.Hour()*60 + now.Minute()
	return slices.ContainsFunc(h, func(s Span) bool {
		if s.From < s.To {
			return s.From <= minute && minute < s.To
		}
		return s.From <= minute || minute < s.To
	})
}
