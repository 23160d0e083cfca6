package propose

import (
	"slices"
)

// barrier is each pixel's minimum barrier distance: the least range of values on any path to the
// picture's border, summed over the channels. What stands out from its surroundings scores high.
func barrier(s *Sketch) []float32 {
	w, h := s.Size.X, s.Size.Y
	sum := make([]float32, len(s.Pix))
	distance, low, high := make([]byte, len(sum)), make([]byte, len(sum)), make([]byte, len(sum))
	for c, weight := range []float32{1, 2, 2} {
		for i, p := range s.Pix {
			distance[i], low[i], high[i] = 255, p[c], p[c]
			if x, y := i%w, i/w; x == 0 || y == 0 || x == w-1 || y == h-1 {
				distance[i] = 0
			}
		}
		relax := func(i, from int) {
			lo, hi := min(low[from], s.Pix[i][c]), max(high[from], s.Pix[i][c])
			if hi-lo < distance[i] {
				distance[i], low[i], high[i] = hi-lo, lo, hi
			}
		}
		for range 2 {
			for i := w; i < len(sum); i++ {
				relax(i, i-1)
				relax(i, i-w)
			}
			for i := len(sum) - w - 1; i >= 0; i-- {
				relax(i, i+1)
				relax(i, i+w)
			}
		}
		for i, d := range distance {
			sum[i] += weight * float32(d)
		}
	}
	return sum
}

// Salient proposes what stands out from the picture's border.
func Salient(s *Sketch) []Proposal {
	saliency := barrier(s)
	top := slices.Max(saliency)
	var proposals []Proposal
	mask := make([]bool, len(saliency))
	for _, share := range []float32{0.2, 0.3, 0.4, 0.5} {
		total := 0
		for i, v := range saliency {
			if mask[i] = v > share*top; mask[i] {
				total++
			}
		}
		for _, b := range blobs(mask, s.Size, 1) {
			if len(b.pixels) >= max(total/12, 8) {
				proposals = append(proposals, Proposal{b.box(s.Size), float32(len(b.pixels)) / float32(total)})
			}
		}
	}
	return proposals
}
