package track

import (
	"cmp"
	"image"
	"maps"
	"math/bits"
	"slices"
	"time"

	"seelatch/device/internal/thumb"
	"seelatch/engine"
	"seelatch/internal/geom"
)

// MaxWindow is the most frames that confirmation can look back over.
const MaxWindow = 60

const (
	maxTracks = 256
	// minMissed is the fewest frames without an object before it leaves, however slow the frames come.
	minMissed = 3
	// probationTime is how long a new pack has to confirm a track, if that is longer than the window.
	probationTime = 1500 * time.Millisecond
	// historyStep is the time between the pictures that are kept to show what a place looked like empty.
	historyStep = 3 * time.Second
)

// Settings say how to track.
type Settings struct {
	// Thresholds has the confidence that starts a track, for every category of the pack.
	Thresholds map[string]float64
	// Keep is the fraction of its threshold at which a confirmed track goes on.
	Keep float64
	// A track is confirmed once it reaches its threshold in Confirm of the last Window frames.
	Confirm, Window int
	// Linger is how long an object may go unseen before it has left.
	Linger time.Duration
	// MaxUnseen is how long its appearance alone may keep a parked object.
	MaxUnseen time.Duration

	Zones []Zone
	Masks []Mask
	Lines []Line
}

// Kind is a kind of change.
type Kind int

// The kinds. A track's Enter comes before its other changes, and its Leave after them.
const (
	Enter Kind = iota
	Leave
	ZoneEnter
	ZoneLeave
	Cross
)

// Change is something that a confirmed track did.
type Change struct {
	Kind      Kind
	Track     *Track
	Place     string // the zone or line
	Count     int    // how many of its category are now in the zone
	Direction string // across the line
	Rejected  bool   // it leaves because a new pack or threshold did not confirm it
}

// Tracker follows objects from frame to frame. The changes that it returns hold until its next call.
type Tracker struct {
	settings Settings
	tracks   []*Track
	lastID   int

	// clock runs only from one frame to the next, so that nothing ages while the picture is away.
	clock     time.Duration
	lastFrame time.Time

	older, newer *thumb.Thumbnail
	newerTime    time.Duration

	sightings []sighting
	pairs     []pair
	changes   []Change
}

type sighting struct {
	category      string
	confidence    float64
	box           geom.Box
	strong, taken bool
}

type pair struct {
	track    *Track
	sighting *sighting
	cost     float64
}

// Configure sets or replaces the settings. Tracks go on, except those of categories that are gone. Those whose
// threshold has risen must be confirmed again.
func (t *Tracker) Configure(settings Settings) []Change {
	before := t.settings.Thresholds
	t.settings, t.changes = settings, t.changes[:0]
	for _, track := range t.tracks {
		if settings.Thresholds[track.Category] > before[track.Category] {
			t.doubt(track)
		}
		maps.DeleteFunc(track.clearOf, func(line Line, _ Point) bool { return !slices.Contains(settings.Lines, line) })
		for _, name := range slices.Clone(track.zones) {
			if !slices.ContainsFunc(settings.Zones, func(zone Zone) bool { return zone.Name == name }) {
				t.leaveZone(track, name)
			}
		}
	}
	return t.end(func(track *Track) bool {
		_, known := settings.Thresholds[track.Category]
		return !known || t.masked(track.Category, track.Box)
	})
}

// NewPack is for frames that another pack has detected in. Every track must be confirmed again, or leave.
func (t *Tracker) NewPack() {
	for _, track := range t.tracks {
		t.doubt(track)
	}
}

func (t *Tracker) doubt(track *Track) {
	track.hits, track.Unverified = 0, true
	if track.probation == nil {
		track.probation = &probation{since: t.clock}
	}
}

// Tracks returns the objects in view, with those not yet confirmed.
func (t *Tracker) Tracks() []*Track { return t.tracks }

// Skip takes a frame that cannot be trusted. It changes no track, and stops the clock until the next Update.
// It returns the categories that the frame seems to show.
func (t *Tracker) Skip(size image.Point, candidates []engine.Detection) (glimpsed []string) {
	t.lastFrame = time.Time{}
	t.collect(size, candidates)
	for _, s := range t.sightings {
		if s.strong {
			glimpsed = append(glimpsed, s.category)
		}
	}
	return glimpsed
}

// Lose is for a lasting loss of the picture. Moving objects leave. Parked ones are looked for when it is back, so
// that an outage does not announce them again.
func (t *Tracker) Lose() []Change {
	t.lastFrame, t.changes = time.Time{}, t.changes[:0]
	for _, track := range t.tracks {
		track.Unverified = true
	}
	return t.end(func(track *Track) bool { return !track.parked() })
}

// Stop makes every object leave.
func (t *Tracker) Stop() []Change {
	t.changes = t.changes[:0]
	return t.end(func(*Track) bool { return true })
}

// Update takes a frame's candidate boxes, most confident first.
func (t *Tracker) Update(now time.Time, size image.Point, candidates []engine.Detection, picture *thumb.Thumbnail) []Change {
	if !t.lastFrame.IsZero() {
		t.clock += now.Sub(t.lastFrame)
	}
	t.lastFrame, t.changes = now, t.changes[:0]
	for _, track := range t.tracks {
		track.hits, track.missed = track.hits<<1&(1<<t.settings.Window-1), track.missed+1
		track.Undetected = true
	}
	t.collect(size, candidates)
	t.match(picture)
	t.start(picture)
	for _, track := range t.tracks {
		t.follow(track, picture)
	}
	if t.newer == nil || t.clock-t.newerTime >= historyStep {
		kept := *picture
		t.older, t.newer, t.newerTime = cmp.Or(t.newer, &kept), &kept, t.clock
	}
	return t.end(t.gone)
}

func (t *Tracker) gone(track *Track) bool {
	if p := track.probation; p != nil && p.frames >= t.settings.Window && t.clock-p.since >= probationTime {
		return true
	}
	return track.missed >= minMissed && t.clock-track.seen >= t.settings.Linger
}

func (t *Tracker) collect(size image.Point, candidates []engine.Detection) {
	t.sightings = t.sightings[:0]
	for _, found := range candidates {
		threshold, known := t.settings.Thresholds[found.Category]
		box := geom.FromRect(found.Box, size)
		if known && found.Confidence >= threshold*t.settings.Keep && !found.Box.Empty() && !t.masked(found.Category, box) {
			t.sightings = append(t.sightings, sighting{category: found.Category, confidence: found.Confidence, box: box, strong: found.Confidence >= threshold})
		}
	}
}

func (t *Tracker) masked(category string, box geom.Box) bool {
	return slices.ContainsFunc(t.settings.Masks, func(mask Mask) bool { return mask.hides(category, box) })
}

// match gives sightings to tracks, the likeliest pairs first.
func (t *Tracker) match(picture *thumb.Thumbnail) {
	t.pairs = t.pairs[:0]
	for _, track := range t.tracks {
		for i := range t.sightings {
			if cost, possible := t.cost(track, &t.sightings[i]); possible {
				t.pairs = append(t.pairs, pair{track, &t.sightings[i], cost})
			}
		}
	}
	slices.SortStableFunc(t.pairs, func(a, b pair) int { return cmp.Compare(a.cost, b.cost) })
	for _, p := range t.pairs {
		if p.track.missed > 0 && !p.sighting.taken {
			p.sighting.taken = true
			p.track.sighted(t.clock, *p.sighting, picture)
		}
	}
}

func (t *Tracker) cost(track *Track, s *sighting) (cost float64, possible bool) {
	if track.Category != s.category {
		return 0, false
	}
	expected := track.expected(t.clock)
	// A box that jumps between frames spoils the velocity, so the last place counts too, though for less.
	cost = min(distance(expected, s.box), distance(track.Box, s.box)+0.3)
	possible = cost <= 1
	if !s.strong {
		possible = track.Confirmed() && !track.Unverified && track.probation == nil &&
			t.clock-track.strong < weakFor && max(expected.IoU(s.box), track.Box.IoU(s.box)) >= 0.25
		cost += 0.75
	}
	if !track.Confirmed() {
		cost += 0.25
	}
	if track.missed > 1 { // an object that has gone should not take the place of the one behind it
		cost += 0.25
	}
	return cost, possible
}

// start makes a track of each strong sighting that is not a second box on an object just seen.
func (t *Tracker) start(picture *thumb.Thumbnail) {
	for _, s := range t.sightings {
		twin := func(track *Track) bool {
			return track.missed == 0 && track.Category == s.category && track.Box.Intersect(s.box).Area() > 0.6*min(track.Box.Area(), s.box.Area())
		}
		if s.taken || !s.strong || len(t.tracks) >= maxTracks || slices.ContainsFunc(t.tracks, twin) {
			continue
		}
		track := &Track{Category: s.category, placed: t.clock, clearOf: map[Line]Point{}, before: t.older}
		track.sighted(t.clock, s, picture)
		t.tracks = append(t.tracks, track)
	}
}

func (t *Tracker) follow(track *Track, picture *thumb.Thumbnail) {
	enough := bits.OnesCount64(track.hits) >= t.settings.Confirm
	if enough {
		track.probation = nil
	} else if track.probation != nil {
		track.probation.frames++
	}
	if enough && !track.Confirmed() {
		t.lastID++
		track.ID = t.lastID
		t.changes = append(t.changes, Change{Kind: Enter, Track: track})
	}
	if track.missed > 0 && t.clock-track.strong <= t.settings.MaxUnseen && track.looksPresent(picture) {
		track.seen, track.missed, track.Unverified = t.clock, 0, false
	}
	if track.Confirmed() {
		t.visitZones(track)
	}
	t.crossLines(track)
}

// end removes the tracks that are gone, and returns all the changes of this call.
func (t *Tracker) end(gone func(*Track) bool) []Change {
	for _, track := range t.tracks {
		if track.Confirmed() && gone(track) {
			for len(track.zones) > 0 {
				t.leaveZone(track, track.zones[0])
			}
			t.changes = append(t.changes, Change{Kind: Leave, Track: track, Rejected: track.probation != nil})
		}
	}
	t.tracks = slices.DeleteFunc(t.tracks, gone)
	return t.changes
}
