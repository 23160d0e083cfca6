// Package review serves a page on which the boxes that training found are accepted or mended.
package review

import (
	"cmp"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"seelatch/engine/learn"
	"seelatch/tools/internal/eval"
)

// Desk holds the photos to review.
type Desk struct {
	done   chan struct{}
	finish func()

	mu    sync.Mutex
	items []*item
}

// item is a photo with its boxes. Those are in pixels of the upright photo, and are none if training found none.
type item struct {
	Name       string   `json:"name"`
	Categories []string `json:"categories"`
	Boxes      []box    `json:"boxes"`
	Certainty  float64  `json:"certainty"`
	Saved      bool     `json:"saved"`

	photo learn.Photo
}

type box struct {
	Category string `json:"category"`
	Box      [4]int `json:"box"`
}

func (b box) rect() image.Rectangle {
	return image.Rectangle{image.Pt(b.Box[0], b.Box[1]), image.Pt(b.Box[2], b.Box[3])}
}

// New takes the photos that show a category and came with no box, least certain first.
func New(dir string, photos []learn.Photo, summary learn.Summary) *Desk {
	d := &Desk{done: make(chan struct{})}
	d.finish = sync.OnceFunc(func() { close(d.done) })
	for i, p := range photos {
		name, err := filepath.Rel(dir, p.Name)
		if _, notAFile := os.Stat(p.Name); err != nil || notAFile != nil || len(p.Labels) == 0 || len(p.Boxes) > 0 {
			continue // a clip's frame has no place for a label file
		}
		trial := summary.Trials[i]
		next := &item{Name: filepath.ToSlash(name), Categories: p.Labels, Boxes: []box{}, Certainty: certainty(p.Labels, trial), photo: p}
		for _, taught := range trial.Taught {
			next.Boxes = append(next.Boxes, box{taught.Category, [4]int{taught.Rect.Min.X, taught.Rect.Min.Y, taught.Rect.Max.X, taught.Rect.Max.Y}})
		}
		d.items = append(d.items, next)
	}
	slices.SortStableFunc(d.items, func(a, b *item) int { return cmp.Compare(a.Certainty, b.Certainty) })
	return d
}

// certainty is how well a model that never saw the photo agrees with its boxes, for the category where that is worst.
func certainty(categories []string, trial learn.Trial) float64 {
	least := 1.0
	for _, category := range categories {
		best := 0.0
		for _, taught := range trial.Taught {
			for _, guess := range trial.Guesses {
				if taught.Category == category && guess.Category == category {
					best = max(best, guess.Confidence*eval.Overlap(guess.Box, taught.Rect))
				}
			}
		}
		least = min(least, best)
	}
	return least
}

// Photos is how many there are to review.
func (d *Desk) Photos() int { return len(d.items) }

// Done closes when the page's Done is pressed.
func (d *Desk) Done() <-chan struct{} { return d.done }

// Saved is how many photos have had their boxes saved.
func (d *Desk) Saved() (count int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, each := range d.items {
		if each.Saved {
			count++
		}
	}
	return count
}
