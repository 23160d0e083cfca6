package rule

import (
	"slices"
	"time"

	"seelatch/device/internal/track"
)

// crossingPatience is how long a crossing may wait for its pulse. Later than that, it would push the wrong part.
const crossingPatience = time.Second

// running is a rule with its state.
type running struct {
	Rule
	firing   bool
	pulseEnd time.Time
	// served lists the tracks that have had their pulse, or their maximum on-time, and get no other.
	served []int

	batches  int64 // the crossings so far, divided by Count
	owed     int64
	owedTill time.Time
}

// review stops the rule if it should, and reports whether it would like to start.
func (r *running) review(now time.Time, objects []*track.Track, allowed bool) (wants bool) {
	present, unserved := 0, false
	for _, object := range objects {
		if r.Matches(object) {
			present++
			unserved = unserved || !slices.Contains(r.served, object.ID)
		}
	}
	r.served = slices.DeleteFunc(r.served, func(id int) bool {
		return !slices.ContainsFunc(objects, func(object *track.Track) bool { return object.ID == id && r.Matches(object) })
	})
	if !allowed || now.After(r.owedTill) {
		r.owed = 0
	}
	met := present >= r.Count
	if !allowed || r.Pulse == 0 && !met || r.Pulse > 0 && !now.Before(r.pulseEnd) {
		r.firing = false
	}
	if r.Line != "" {
		return r.owed > 0
	}
	return allowed && met && (unserved || r.Repeat)
}

func (r *running) countCrossings(now time.Time, total int64) {
	if batches := total / int64(r.Count); batches > r.batches {
		r.owed, r.owedTill, r.batches = r.owed+batches-r.batches, now.Add(crossingPatience), batches
	}
}

func (r *running) start(now time.Time, objects []*track.Track) {
	r.firing = true
	if r.Pulse > 0 {
		r.pulseEnd, r.owed = now.Add(r.Pulse), max(0, r.owed-1)
		r.serve(objects)
	}
}

func (r *running) serve(objects []*track.Track) {
	for _, object := range objects {
		if r.Matches(object) && !slices.Contains(r.served, object.ID) {
			r.served = append(r.served, object.ID)
		}
	}
}

// inherit carries on from the rules of the same kind that drove the pin before a reload. Going by the pin, and not
// by a rule's name or place in the file, means that no edit repeats a pulse or drops a hold.
func (r *running) inherit(previous []*running) {
	for _, old := range previous {
		if (old.Pulse > 0) != (r.Pulse > 0) {
			continue
		}
		r.served = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.served, old.served))))
		if old.firing {
			r.firing, r.pulseEnd = true, old.pulseEnd
		}
	}
}
