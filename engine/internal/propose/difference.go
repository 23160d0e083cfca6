package propose

import (
	"cmp"
	"image"
	"math"
	"slices"

	"seelatch/internal/geom"
)

const (
	// quiet is the distance between two pixels that noise and compression can explain.
	quiet = 6
	// loud is the least distance that counts as a change.
	loud = 22
	// references is how many of the closest backgrounds a pixel has to differ from, so that
	// what stood in only one of them leaves no ghost.
	references = 5
)

// Difference proposes what a photo has and the backgrounds lack. It returns nil if nothing differs, or if
// no background shows the same scene from the same place.
func Difference(photo *Thumbnail, backgrounds []*Thumbnail) []Proposal {
	var matches []comparison
	for _, background := range backgrounds {
		if background.Size == photo.Size {
			matches = append(matches, compare(photo, background))
		}
	}
	slices.SortStableFunc(matches, func(a, b comparison) int { return cmp.Compare(a.cost, b.cost) })
	if len(matches) == 0 || matches[0].noise > quiet {
		return nil
	}
	distance := matches[0].distance
	for _, match := range matches[1:min(len(matches), references)] {
		if match.noise > quiet {
			continue
		}
		for i, d := range match.distance {
			distance[i] = min(distance[i], d)
		}
	}
	changed, total := make([]bool, len(distance)), 0
	for i, d := range distance {
		changed[i] = int(d) > loud+2*matches[0].noise
		if changed[i] {
			total++
		}
	}
	if 2*total > len(changed) || 5*changedBorder(changed, photo.Size) > 2*(photo.Size.X+photo.Size.Y) {
		return nil // not a thing in the scene but another scene, which happens to match in its dark or plain parts
	}
	var proposals []Proposal
	for _, b := range blobs(changed, photo.Size, 2) {
		if len(b.pixels) >= max(total/12, 8) {
			proposals = append(proposals, Proposal{Box: geom.FromRect(b.box(photo.Size), photo.Size), Objectness: float32(math.Log(float64(len(b.pixels))))})
		}
	}
	return proposals
}

func changedBorder(changed []bool, size image.Point) (count int) {
	for i, is := range changed {
		if x, y := i%size.X, i/size.X; is && (x == 0 || y == 0 || x == size.X-1 || y == size.Y-1) {
			count++
		}
	}
	return count
}

type comparison struct {
	distance []byte
	noise    int // the distance within which the closest third of the pixels lie
	cost     int
}

// compare measures each pixel's distance, after matching the background's exposure to the photo's.
func compare(photo, background *Thumbnail) comparison {
	const unit = 64
	var ratios, distances histogram
	for i, p := range photo.Pix {
		ratios[min((int(p[0])+1)*unit/(int(background.Pix[i][0])+1), 255)]++
	}
	gain := min(max(ratios.quantile(len(photo.Pix)/2), unit*2/3), unit*3/2)
	c := comparison{distance: make([]byte, len(photo.Pix))}
	for i, p := range photo.Pix {
		b := background.Pix[i]
		luma := int(p[0]) - min(int(b[0])*gain/unit, 255)
		colour := abs(int(p[1])-128-(int(b[1])-128)*gain/unit) + abs(int(p[2])-128-(int(b[2])-128)*gain/unit)
		if luma < 0 && -3*luma < int(p[0]) {
			luma /= 2 // a little darker may be only a shadow
		}
		d := min(abs(luma)+colour, 255)
		c.distance[i] = byte(d)
		c.cost += min(d, loud)
		distances[d]++
	}
	c.noise = distances.quantile(len(photo.Pix) / 3)
	return c
}

type histogram [256]int

// quantile returns the value with the given rank.
func (h *histogram) quantile(rank int) int {
	for value, count := range h {
		rank -= count
		if rank < 0 {
			return value
		}
	}
	return len(h) - 1
}

func abs(v int) int { return max(v, -v) }
