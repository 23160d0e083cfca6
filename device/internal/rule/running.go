package rule

import (
	"slices"
	"time"

	"seelatch/device/internal/track"
)

// lateness is how long a pulse may wait for its pin. Later than that, it would push the wrong part.
const lateness = time.Second

// running is a rule with its state.
type running struct {
	Rule
	state
	batches int64 // the crossings so far, divided by Count
}

// state is what outlasts a reload.
type state struct {
	firing   bool
	pulseEnd time.Time
	waiting  []time.Time // when each pulse that has not started is due
	// served has the tracks that have had their pulse, or their maximum on-time, and get no other.
	served trackSet
	// interrupted is set when an outage ends a hold, and announced then has the tracks that it was held for.
	interrupted bool
	announced   trackSet
}

// census counts the objects that meet a rule.
type census struct {
	present  int
	verified int // those present that are not left over from before an outage or a change of pack
	// fresh and unserved report one that the latest frame has a box for, and such a one that has not been served.
	fresh, unserved bool
}

func (r *running) count(objects []*track.Track) (c census) {
	for _, object := range objects {
		if !r.Matches(object) {
			continue
		}
		c.present++
		if object.Unverified {
			continue
		}
		c.verified++
		if !object.Undetected {
			c.fresh, c.unserved = true, c.unserved || !r.served.has(object.ID)
		}
	}
	return c
}

// review stops the rule if it should, and reports whether it would like to start.
func (r *running) review(now time.Time, view View, allowed bool) (wants bool) {
	r.served.keep(&r.Rule, view.Objects)
	c := r.count(view.Objects)
	met := c.present >= r.Count
	if r.firing && r.Pulse == 0 && view.Sight == Lost {
		r.interrupted = true
		r.announced.add(&r.Rule, view.Objects)
	}
	if !met {
		r.interrupted, r.announced = false, r.announced[:0]
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(due time.Time) bool { return !allowed || now.Sub(due) > lateness })
	if !allowed || r.Pulse == 0 && !met || r.Pulse > 0 && !now.Before(r.pulseEnd) {
		r.firing = false
	}
	if r.Line != "" {
		return len(r.waiting) > 0
	}
	return allowed && c.verified >= r.Count && (c.unserved || r.Repeat && c.fresh)
}

func (r *running) countCrossings(now time.Time, total int64) {
	for ; r.batches < total/int64(r.Count); r.batches++ {
		r.waiting = append(r.waiting, now)
	}
}

// start reports false if it only resumes a hold, for the objects that it had before an outage.
func (r *running) start(now time.Time, objects []*track.Track) (news bool) {
	news = !r.interrupted || slices.ContainsFunc(objects, func(object *track.Track) bool { return r.Matches(object) && !r.announced.has(object.ID) })
	r.firing, r.interrupted, r.announced = true, false, r.announced[:0]
	if r.Pulse > 0 {
		r.pulseEnd, r.waiting = now.Add(r.Pulse), r.waiting[min(1, len(r.waiting)):]
		r.served.add(&r.Rule, objects)
	}
	return news
}
