package rule

import (
	"slices"
	"time"

	"seelatch/device/internal/track"
)

const (
	// lateness is how long a pulse may wait for its pin. Later than that, it would push the wrong part.
	lateness = time.Second
	// maxWaiting is the most pulses that a rule keeps waiting.
	maxWaiting = 1024
)

// running is a rule with its state.
type running struct {
	Rule
	state
	batches int64  // the crossings so far, divided by Count
	missed  *int64 // the engine's count
}

// state is what outlasts a reload.
type state struct {
	firing   bool
	pulseEnd time.Time
	waiting  []time.Time // when each pulse that has not started is due
	metSince time.Time   // zero while the rule is not met
	lapsed   time.Time   // when it ceased to be met, while Hold keeps it firing
	borrowed bool        // it fires for a rule that a reload replaced, and has not yet been met itself
	// served has the tracks that have had their pulse, or their maximum on-time, and get no other. For a rule about
	// absence, spent says the same of the whole time that it is met.
	served trackSet
	spent  bool
	// interrupted is set when an outage ends a hold, and announced then has the tracks that it was held for.
	interrupted bool
	announced   trackSet
}

// census counts the objects that meet a rule.
type census struct {
	present   int
	verified  int // those present that are not left over from before an outage or a change of pack
	tentative int // those that may yet be confirmed
	// fresh and unserved report one that the latest frame has a box for, and such a one that has not been served.
	fresh, unserved bool
}

func (r *running) count(objects []*track.Track) (c census) {
	for _, object := range objects {
		if object.Tentative() && r.wouldMatch(object) {
			c.tentative++
		}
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
func (r *running) review(now time.Time, view View, cooldown time.Duration) (wants bool) {
	allowed := r.allowed(now, view)
	if !allowed {
		r.waiting = r.waiting[:0]
	}
	for len(r.waiting) > 0 && now.Sub(r.waiting[0]) > lateness {
		r.waiting = r.waiting[1:]
		*r.missed++
	}
	cause := r.Line == "" && r.Verdict == 0 && r.judge(now, view) && allowed
	if !allowed || r.Pulse > 0 && !now.Before(r.pulseEnd) {
		r.firing = false
	}
	if !r.queued() {
		return cause
	}
	if cause && r.isNew(view.Objects, now.Sub(r.pulseEnd) >= cooldown) {
		r.queue(now)
		r.serve(view.Objects)
	}
	return len(r.waiting) > 0 && !now.Before(r.waiting[0]) && (r.timed() || view.Sight == Fresh)
}

// judge follows the rule's condition, and reports whether the present frame is a cause to fire.
func (r *running) judge(now time.Time, view View) (cause bool) {
	r.served.keep(&r.Rule, view.Objects)
	c := r.count(view.Objects)
	met := c.present >= r.Count && (r.Below == 0 || c.present < r.Below)
	shown := met && view.Sight == Fresh && c.verified >= r.Count && (c.fresh || r.Count == 0)
	if r.Below > 0 {
		shown = shown && view.Steady && c.present+c.tentative < r.Below
	}
	if r.firing && r.Pulse == 0 && view.Sight == Lost {
		r.interrupted = true
		r.announced.add(&r.Rule, view.Objects)
	}
	if !met {
		r.spent, r.interrupted, r.announced = false, false, r.announced[:0]
	}
	switch {
	case !met || view.Sight == Lost:
		r.metSince = time.Time{}
	case shown && r.metSince.IsZero():
		r.metSince = now
	}
	ripe := shown && now.Sub(r.metSince) >= r.For
	if r.firing && r.Pulse == 0 {
		r.keepHolding(now, met, ripe)
	}
	if r.Below > 0 {
		return ripe && (!r.spent || r.Repeat)
	}
	return ripe && (c.unserved || r.Repeat)
}

// keepHolding ends a hold once its rule has not been met for Hold. Only what could start the rule renews that time.
func (r *running) keepHolding(now time.Time, met, ripe bool) {
	switch {
	case ripe:
		r.lapsed, r.borrowed = time.Time{}, false
	case r.borrowed:
		r.firing = met && r.Below == 0 && r.For == 0
	case !met && r.lapsed.IsZero():
		r.lapsed = now
	}
	if !r.lapsed.IsZero() && now.Sub(r.lapsed) >= r.Hold {
		r.firing = false
	}
}

// isNew reports whether a cause should get a delayed pulse. A repeat does once the last pulse and its cooldown are over.
func (r *running) isNew(objects []*track.Track, rested bool) bool {
	if r.Repeat && rested && len(r.waiting) == 0 {
		return true
	}
	if r.Below > 0 {
		return !r.spent
	}
	return r.count(objects).unserved
}

func (r *running) serve(objects []*track.Track) {
	r.served.add(&r.Rule, objects)
	r.spent = true
}

// queue keeps the pulses in order, even if a reload has shortened the delay.
func (r *running) queue(cause time.Time) {
	if len(r.waiting) >= maxWaiting {
		*r.missed++
		return
	}
	r.waiting = append(r.waiting, cause.Add(r.Delay))
	slices.SortFunc(r.waiting, time.Time.Compare)
}

func (r *running) countCrossings(now time.Time, total int64) {
	for ; r.batches < total/int64(r.Count); r.batches++ {
		r.queue(now)
	}
}

// start reports false if it only resumes a hold, for the objects that it had before an outage.
func (r *running) start(now time.Time, objects []*track.Track) (news bool) {
	news = !r.interrupted || slices.ContainsFunc(objects, func(object *track.Track) bool { return r.Matches(object) && !r.announced.has(object.ID) })
	r.firing, r.interrupted, r.announced, r.lapsed, r.borrowed = true, false, r.announced[:0], time.Time{}, false
	r.pulseEnd = now.Add(r.Pulse)
	if r.queued() {
		r.waiting = r.waiting[1:]
	} else if r.Pulse > 0 {
		r.serve(objects)
	}
	return news
}
