package track

import (
	"math"
	"slices"

	"seelatch/internal/geom"
)

// margin is how far past an edge or a line an object must go, so that a box that trembles on it counts once.
const margin = 0.02

// Mask is a part of the picture in which detections are ignored.
type Mask struct {
	Outline    Polygon
	Categories []string // none means all
	Except     []string
}

func (m Mask) hides(category string, box geom.Box) bool {
	return (len(m.Categories) == 0 || slices.Contains(m.Categories, category)) && !slices.Contains(m.Except, category) &&
		m.Outline.contains(centre(box))
}

// Line counts the objects whose centres cross it.
type Line struct {
	Name     string
	From, To Point
}

// Directions are the two ways to cross the line: left and right, or up and down if it lies more across than upright.
func (l Line) Directions() [2]string {
	if along := l.To.minus(l.From); math.Abs(along.X) > math.Abs(along.Y) {
		return [2]string{"up", "down"}
	}
	return [2]string{"left", "right"}
}

// side is a point's distance from the line, positive to the right of it or below it.
func (l Line) side(p Point) float64 {
	along := l.To.minus(l.From)
	signed := along.cross(p.minus(l.From)) / along.length()
	if across := l.Directions()[0] == "up"; across && along.X < 0 || !across && along.Y > 0 {
		return -signed
	}
	return signed
}

// crossed returns the direction of a move, or "" if it does not pass between the line's ends.
func (l Line) crossed(from, to Point) string {
	move := to.minus(from)
	if l.side(from)*l.side(to) >= 0 || move.cross(l.From.minus(from))*move.cross(l.To.minus(from)) > 0 {
		return ""
	}
	if l.side(to) > 0 {
		return l.Directions()[1]
	}
	return l.Directions()[0]
}

// crossLines compares a track with where it last was clear of each line. An unconfirmed track keeps the first such
// place, so that a quick object is counted although it crossed before it was confirmed.
func (t *Tracker) crossLines(track *Track) {
	at := centre(track.Box)
	for _, line := range t.settings.Lines {
		from, known := track.clearOf[line]
		if math.Abs(line.side(at)) < margin-rounding || known && !track.Confirmed() {
			continue
		}
		if direction := line.crossed(from, at); known && direction != "" {
			t.changes = append(t.changes, Change{Kind: Cross, Track: track, Place: line.Name, Direction: direction})
		}
		track.clearOf[line] = at
	}
}
