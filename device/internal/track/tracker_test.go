package track

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"seelatch/device/internal/thumb"
	"seelatch/engine"
)

// run is a tracker at 10 frames a second on frames of 100 by 100, with a log of its changes.
type run struct {
	Tracker
	picture thumb.Thumbnail
	frame   int
	log     []string
}

func newRun(change func(*Settings)) *run {
	settings := Settings{Thresholds: map[string]float64{"cat": 0.6, "dog": 0.6}, Keep: 0.5, Confirm: 3, Window: 5, Linger: time.Second, MaxUnseen: time.Hour}
	change(&settings)
	r := new(run)
	r.Configure(settings)
	return r
}

func unchanged(*Settings) {}

func at(x, y int) engine.Detection {
	return engine.Detection{Category: "cat", Confidence: 0.9, Box: image.Rect(x-10, y-10, x+10, y+10)}
}

func (r *run) show(frames int, found ...engine.Detection) {
	for range frames {
		r.note(r.Update(time.Unix(0, 0).Add(time.Duration(r.frame)*100*time.Millisecond), image.Pt(100, 100), found, &r.picture))
		r.frame++
	}
}

func (r *run) note(changes []Change) {
	for _, c := range changes {
		what := [...]string{Enter: "enter", Leave: "leave", ZoneEnter: fmt.Sprint("in=", c.Count), ZoneLeave: fmt.Sprint("out=", c.Count), Cross: c.Direction}[c.Kind]
		r.log = append(r.log, fmt.Sprintf("%d:%s@%d", c.Track.ID, what, r.frame))
	}
}

func (r *run) want(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(r.log, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestConfirmationTakesNOfM(t *testing.T) {
	r := newRun(unchanged)
	for range 5 { // never more than 2 in 5
		r.show(1, at(50, 50))
		r.show(2)
	}
	r.want(t, "")
	r.show(3)
	for range 3 {
		r.show(1, at(50, 50))
		r.show(1)
	}
	r.show(20)
	r.want(t, "1:enter@22 1:leave@32")
}

func TestPassingObjectsKeepTheirIDs(t *testing.T) {
	r := newRun(unchanged)
	for x := 10; x <= 90; x += 4 {
		r.show(1, at(x, 44), at(100-x, 56))
	}
	if tracks := r.Tracks(); len(tracks) != 2 || tracks[0].Box.Rect(image.Pt(100, 100)) != at(90, 44).Box {
		t.Errorf("the first track did not end on the right")
	}
	r.want(t, "1:enter@2 2:enter@2")
}

func TestASecondBoxOnAnObjectIsNoSecondObject(t *testing.T) {
	r, head, dog := newRun(unchanged), at(50, 50), at(50, 50)
	head.Box.Max.Y, dog.Category = 50, "dog"
	r.show(10, at(50, 50), head, dog)
	r.want(t, "1:enter@2 2:enter@2")
	if second := r.Tracks()[1].Category; second != "dog" {
		t.Errorf("the second track is a %s", second)
	}
}

func TestZonesCountOnceDespiteTrembling(t *testing.T) {
	ell := Polygon{{0, 0}, {0.5, 0}, {0.5, 0.5}, {1, 0.5}, {1, 1}, {0, 1}}
	r := newRun(func(s *Settings) { s.Zones = []Zone{{Name: "ell", Outline: ell}} })
	r.show(5, at(60, 20), at(80, 80))
	for range 5 {
		r.show(1, at(49, 20), at(80, 80))
		r.show(1, at(51, 20), at(80, 80))
	}
	r.show(1, at(55, 20), at(80, 80))
	r.note(r.Stop())
	r.want(t, "1:enter@2 2:enter@2 2:in=1@2 1:in=2@5 1:out=1@15 1:leave@16 2:out=0@16 2:leave@16")
}

func TestAZoneReachesTheFramesEdge(t *testing.T) {
	r := newRun(func(s *Settings) {
		s.Zones = []Zone{{Outline: Polygon{{0, 0.95}, {1, 0.95}, {1, 1}, {0, 1}}, ByBottom: true}}
	})
	r.show(3, at(50, 90))
	r.want(t, "1:enter@2 1:in=1@2")
}

func TestLinesCountByDirectionWhicheverEndComesFirst(t *testing.T) {
	for _, line := range []Line{{From: Point{0.5, 0}, To: Point{0.5, 0.6}}, {From: Point{0.5, 0.6}, To: Point{0.5, 0}}} {
		for _, turned := range []bool{false, true} {
			line, place, want := line, at, "1:enter@2 1:right@2 1:left@8"
			if turned {
				line = Line{From: Point{line.From.Y, line.From.X}, To: Point{line.To.Y, line.To.X}}
				place, want = func(x, y int) engine.Detection { return at(y, x) }, "1:enter@2 1:down@2 1:up@8"
			}
			r := newRun(func(s *Settings) { s.Lines = []Line{line} })
			// It crosses before it is confirmed, trembles on the line, goes back, and then round the line's end.
			for _, x := range []int{45, 54, 58, 53, 49, 51, 49, 51, 45} {
				r.show(1, place(x, 50))
			}
			for _, p := range []image.Point{{45, 60}, {45, 70}, {55, 70}, {60, 70}} {
				r.show(1, place(p.X, p.Y))
			}
			r.want(t, want)
		}
	}
}

func TestAMaskHidesOnlyItsCategories(t *testing.T) {
	r := newRun(func(s *Settings) {
		s.Masks = []Mask{{Outline: Polygon{{0, 0}, {1, 0}, {0, 1}}, Categories: []string{"cat"}}}
	})
	dog := at(20, 20)
	dog.Category = "dog"
	r.show(5, at(20, 20))
	r.show(5, dog)
	r.want(t, "1:enter@7")
}

func TestOnlyParkedObjectsOutlastAnOutage(t *testing.T) {
	r := newRun(unchanged)
	r.show(60, at(20, 20))
	r.show(5, at(20, 20), at(80, 80))
	r.note(r.Lose())
	r.frame += 1000
	r.show(5)
	r.show(5, at(20, 20))
	r.want(t, "1:enter@2 2:enter@62 2:leave@65")
}

func TestAFalseDetectionInTheBackgroundIsNotHeldByItsLook(t *testing.T) {
	frame := image.NewYCbCr(image.Rect(0, 0, 100, 100), image.YCbCrSubsampleRatio420)
	for i := range frame.Y {
		frame.Y[i] = uint8(i % 100 * 7)
	}
	r := newRun(unchanged)
	r.picture.Sample(frame)
	r.show(10)
	r.show(100, at(50, 50))
	r.show(100)
	r.want(t, "1:enter@12 1:leave@119")
}

func TestAParkedObjectOutlastsAGlareAndNotItsOwnLeaving(t *testing.T) {
	const glareFrom, leaves = 100, 160
	r := newRun(unchanged)
	frame := image.NewYCbCr(image.Rect(0, 0, 100, 100), image.YCbCrSubsampleRatio420)
	for r.frame < 200 {
		there := r.frame >= 10 && r.frame < leaves
		for i := range frame.Y {
			x, y := i%100, i/100
			level := 70 + (x+2*y)/9%2*30
			if there && image.Pt(x, y).In(at(50, 50).Box) {
				level = 50 + (x/5+y/5)%2*50
			}
			glare := min(max(4*(r.frame-glareFrom+20-x), 0), 140) // its edge moves a pixel a frame
			frame.Y[i] = uint8(level + glare)
		}
		r.picture.Sample(frame)
		if there && r.frame < glareFrom {
			r.show(1, at(50, 50))
		} else {
			r.show(1)
		}
	}
	r.want(t, "1:enter@12 1:leave@169")
}

func TestZonesHaveHysteresisInTime(t *testing.T) {
	r := newRun(func(s *Settings) {
		s.ZoneLinger, s.Zones = 500*time.Millisecond, []Zone{{Outline: Polygon{{0, 0.97}, {1, 0.97}, {1, 1}, {0, 1}}, ByBottom: true}}
	})
	in, out := at(50, 90), at(50, 83)
	r.show(3, in)
	for range 5 {
		r.show(1, out)
		r.show(1, in)
	}
	r.show(5, out)
	r.show(6, in)
	r.show(1, at(50, 75)) // half its size beyond the edge
	r.want(t, "1:enter@2 1:in=1@2 1:out=0@17 1:in=1@22 1:out=0@24")
}
