// Package track turns each frame's boxes into objects that enter, move through zones and across lines, and leave.
package track

import (
	"slices"
	"time"

	"seelatch/device/internal/thumb"
)

const (
	// parkAfter is how long an object stands still before its look alone can keep it.
	parkAfter = 5 * time.Second
	// weakFor is how long weak sightings alone keep an object. Without a limit, a faint likeness in the
	// background could hold a relay on for ever.
	weakFor = 10 * time.Second
	// sameLook is the likeness at which a part of the picture counts as unchanged.
	sameLook = 0.88
)

// Track is one object. Its times are on the tracker's clock.
type Track struct {
	ID         int // 0 until the track is confirmed
	Category   string
	Confidence float64 // of its last sighting
	Best       float64 // its highest confidence so far
	Box        Box

	zones   []string
	clearOf map[Line]Point

	hits                 uint64 // a bit for each recent frame with a strong sighting
	missed               int
	seen, placed, strong time.Duration // when it was last kept, last given a box, last seen strongly
	velocity             Point         // a second

	spot       Box // where it has been since stillSince
	stillSince time.Duration
	look       thumb.Thumbnail  // the picture at its last strong sighting
	before     *thumb.Thumbnail // the picture shortly before it came, if there was one
}

// Confirmed reports whether the object has been seen often enough to count.
func (t *Track) Confirmed() bool { return t.ID != 0 }

// In reports whether a confirmed object is in a zone.
func (t *Track) In(zone string) bool { return slices.Contains(t.zones, zone) }

func (t *Track) expected(clock time.Duration) Box {
	const furthest = 2 * time.Second
	elapsed := min(clock-t.placed, furthest).Seconds()
	if t.parked() {
		elapsed = 0
	}
	return t.Box.moved(t.velocity.X*elapsed, t.velocity.Y*elapsed)
}

func (t *Track) parked() bool { return t.Confirmed() && t.placed-t.stillSince >= parkAfter }

func (t *Track) sighted(clock time.Duration, s sighting, picture *thumb.Thumbnail) {
	if elapsed := (clock - t.placed).Seconds(); elapsed > 0 {
		step := s.box.centre().minus(t.Box.centre())
		t.velocity = Point{(t.velocity.X + step.X/elapsed) / 2, (t.velocity.Y + step.Y/elapsed) / 2}
	}
	if s.box.overlap(t.spot) < 0.5 {
		t.spot, t.stillSince = s.box, clock
	}
	t.Box, t.Confidence, t.Best = s.box, s.confidence, max(t.Best, s.confidence)
	t.seen, t.placed, t.missed = clock, clock, 0
	if s.strong {
		t.hits, t.strong, t.look = t.hits|1, clock, *picture
	}
}

// stillThere reports whether a parked object's place looks as it did with the object in it. Detection comes and
// goes as the light changes over hours, and this does not. A place that looked the same before the object came
// proves nothing, so a false detection in the background is never held.
func (t *Track) stillThere(picture *thumb.Thumbnail) bool {
	if !t.parked() {
		return false
	}
	area := thumb.Area(t.Box)
	likeness := thumb.Likeness(picture, &t.look, area)
	return likeness >= sameLook &&
		(t.before == nil || thumb.Likeness(t.before, &t.look, area) < sameLook && thumb.Likeness(picture, t.before, area) < likeness)
}
