package track

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"seelatch/engine"
)

// plaza has people who walk across a picture of 640 by 480, both ways, and are smaller at the back.
type plaza struct {
	every  int     // the frames from one person to the next
	pace   float64 // in widths a frame
	misses float64 // the share of boxes that the detector misses, in runs, besides those that are hidden
	decoy  bool    // a large false box comes and goes, as on a sunlit wall
}

type walker struct {
	x, y, dx, dy float64
	missed       bool
}

func (w walker) box(random *rand.Rand) image.Rectangle {
	width := w.y / 10
	noise := func() float64 { return 0.08 * width * random.NormFloat64() }
	return image.Rect(int(w.x-width/2+noise()), int(w.y-2.5*width+noise()), int(w.x+width/2+noise()), int(w.y+noise()))
}

// detect leaves out those who are mostly behind another.
func (p plaza) detect(random *rand.Rand, people []walker, frame int) (found []engine.Detection) {
	slices.SortFunc(people, func(a, b walker) int { return int(b.y - a.y) })
	for i := range people {
		if random.Float64() < 0.5 {
			people[i].missed = random.Float64() < p.misses
		}
		box := people[i].box(random)
		hidden := slices.ContainsFunc(found, func(front engine.Detection) bool {
			both := front.Box.Intersect(box)
			return 2*both.Dx()*both.Dy() > box.Dx()*box.Dy()
		})
		if !hidden && !people[i].missed && box.In(image.Rect(0, 0, 640, 480)) {
			found = append(found, engine.Detection{Category: "cat", Confidence: 0.9, Box: box})
		}
	}
	if p.decoy && frame%20 < 10 && random.Float64() < 0.7 {
		found = append(found, engine.Detection{Category: "cat", Confidence: 0.7, Box: image.Rect(20, 10, 400, 200)})
	}
	return found
}

// count returns the true crossings, and how many are missed or false. A crossing is right within 1.5 s.
func (p plaza) count(seed uint64) (crossings, wrong int) {
	random := rand.New(rand.NewPCG(seed, 0))
	r := newRun(func(s *Settings) {
		s.Linger, s.Lines = 1500*time.Millisecond, []Line{{From: Point{0.5, 0}, To: Point{0.5, 1}}}
	})
	var people []walker
	truth, seen := map[bool][]int{}, map[bool][]int{} // frames, by whether to the right
	for frame := range 1500 {
		if frame < 1200 && random.IntN(p.every) == 0 {
			side, y := float64(random.IntN(2)), 200+250*random.Float64()
			people = append(people, walker{x: 640 * side, y: y, dx: (1 - 2*side) * p.pace * y / 10 * (0.7 + 0.6*random.Float64())})
		}
		for i, w := range people {
			w.dy = 0.95*w.dy + 0.05*w.dx*random.NormFloat64()
			people[i].x, people[i].y, people[i].dy = w.x+w.dx, min(max(w.y+w.dy, 180), 470), w.dy
			if (w.x < 320) != (people[i].x < 320) {
				truth[w.dx > 0] = append(truth[w.dx > 0], frame)
			}
		}
		people = slices.DeleteFunc(people, func(w walker) bool { return w.x < 0 || w.x > 640 })
		for _, change := range r.Update(time.Unix(100, 0).Add(time.Duration(frame)*time.Second/7), image.Pt(640, 480), p.detect(random, people, frame), &r.picture) {
			if change.Kind == Cross {
				seen[change.Direction == "right"] = append(seen[change.Direction == "right"], frame)
			}
		}
	}
	for _, right := range []bool{false, true} {
		crossings, wrong = crossings+len(truth[right]), wrong+len(truth[right])+len(seen[right])
		for _, frame := range seen[right] {
			if i := slices.IndexFunc(truth[right], func(at int) bool { return max(at-frame, frame-at) <= 10 }); i >= 0 {
				truth[right], wrong = truth[right][i+1:], wrong-2
			}
		}
	}
	return crossings, wrong
}

func TestCrossingsAreCountedInACrowd(t *testing.T) {
	for name, c := range map[string]struct {
		plaza    plaza
		mayBeOff int // in each 100
	}{
		"a few":        {plaza{every: 25, pace: 0.2, misses: 0.05}, 3},
		"many":         {plaza{every: 8, pace: 0.2, misses: 0.05}, 5},
		"hurrying":     {plaza{every: 8, pace: 0.5, misses: 0.05}, 5},
		"often missed": {plaza{every: 15, pace: 0.2, misses: 0.3}, 10},
		"a decoy":      {plaza{every: 25, pace: 0.2, misses: 0.1, decoy: true}, 5},
	} {
		all, off := 0, 0
		for seed := range uint64(8) {
			crossings, wrong := c.plaza.count(seed)
			all, off = all+crossings, off+wrong
		}
		t.Logf("%s: %d of %d are wrong", name, off, all)
		if 100*off > c.mayBeOff*all {
			t.Errorf("%s: that is over %d%%", name, c.mayBeOff)
		}
	}
}
