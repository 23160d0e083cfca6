package control

import (
	"slices"

	"seelatch/device/internal/rule"
	"seelatch/device/internal/store"
	"seelatch/device/internal/track"
	"seelatch/internal/wire"
)

// tally counts the tracker's changes, and returns them as events.
func (c *controller) tally(changes []track.Change, leaveReason string) (events []wire.Event) {
	counted := false
	count := func(counter store.Counter) int64 {
		c.counts[counter]++
		counted = true
		return c.counts[counter]
	}
	for _, change := range changes {
		id, category := change.Track.ID, change.Track.Category
		box := c.boxOf(change.Track)
		inZone := store.Counter{Category: category, Zone: change.Place}
		switch change.Kind {
		case track.Enter:
			events = append(events, wire.Object{Header: c.header("enter"), Track: id, Detection: box, Total: count(store.Counter{Category: category})})
		case track.Leave:
			left := wire.Object{Header: c.header("leave"), Track: id, Detection: box, Reason: leaveReason}
			if change.Rejected && leaveReason == "" {
				left.Reason = "reload"
			}
			events = append(events, left)
		case track.ZoneEnter, track.ZoneLeave:
			inside := change.Kind == track.ZoneEnter
			if inside {
				count(inZone)
			}
			events = append(events, wire.Zone{Header: c.header("zone"), Zone: change.Place, Track: id, Category: category, Inside: inside, Count: change.Count, Total: c.counts[inZone]})
		case track.Cross:
			total := count(store.Counter{Category: category, Line: change.Place, Direction: change.Direction})
			events = append(events, wire.Cross{Header: c.header("cross"), Line: change.Place, Direction: change.Direction, Track: id, Category: category, Total: total})
		}
	}
	if counted {
		c.out.KeepCounts(c.counts)
	}
	return events
}

// crossings is the total of those that a rule counts.
func (c *controller) crossings(r *rule.Rule) (total int64) {
	for counter, count := range c.counts {
		if counter.Line == r.Line && slices.Contains(r.When, counter.Category) && (r.Direction == "" || r.Direction == counter.Direction) {
			total += count
		}
	}
	return total
}
