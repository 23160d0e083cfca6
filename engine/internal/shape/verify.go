package shape

import (
	"image"
	"slices"

	"seelatch/engine/internal/compose"
	"seelatch/engine/internal/dense"
	"seelatch/engine/internal/harris"
	"seelatch/engine/internal/nkda"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/internal/verify"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// Sampler makes a scene of each box in a frame's grid of compositions.
type Sampler struct {
	// Lattice is where a box is sampled. It is the same for every box, whose centre and size are Place.
	Lattice []harris.Candidate
	Place   Place

	verifier *model.Verifier
	fields   []compose.Field
	spots    []spot
	values   []float32

	kernel *nkda.Kernel
	slots  [][]int32 // for each composition of each field, 1 more than its row in cached, or 0
	cached []float32
	scene  Scene
}

type spot struct{ level, index int }

// NewSampler needs the verifier's Side and Finer; Scene also needs its z-scores and landmarks.
func NewSampler(v *model.Verifier, dims int) *Sampler {
	count := v.Side * v.Side
	s := &Sampler{verifier: v, Place: Place{Radius: float32(v.Side)}, values: make([]float32, count*dims), kernel: nkda.NewKernel(v.Kernels.Compositions, dims)}
	for i := range count {
		s.Lattice = append(s.Lattice, harris.Candidate{At: image.Pt(2*(i%v.Side)+1-v.Side, 2*(i/v.Side)+1-v.Side)})
	}
	s.scene = Scene{Candidates: s.Lattice, Kernels: make([]float32, count*s.kernel.Count)}
	return s
}

// Begin turns to a frame's fields, finest first.
func (s *Sampler) Begin(fields []compose.Field) {
	s.fields, s.slots = fields, dense.Sized(s.slots, len(fields))
	total := 0
	for level := range fields {
		s.slots[level] = dense.Sized(s.slots[level], fields[level].Grid.X*fields[level].Grid.Y)
		clear(s.slots[level])
		total += len(s.slots[level])
	}
	s.cached = slices.Grow(s.cached[:0], total*s.kernel.Count)
}

func (s *Sampler) locate(box geom.Box) {
	level := max(verify.Level(s.fields, box)-s.verifier.Finer, 0)
	grid, side := s.fields[level].Grid, s.verifier.Side
	nearest := func(from, length float32, i, count int) int {
		return min(max(int((from+length*(float32(i)+0.5)/float32(side))*float32(count)), 0), count-1)
	}
	s.spots = s.spots[:0]
	for i := range s.Lattice {
		s.spots = append(s.spots, spot{level, nearest(box.Top, box.Height(), i/side, grid.Y)*grid.X + nearest(box.Left, box.Width(), i%side, grid.X)})
	}
}

func (s *Sampler) appendValues(dst []float32, at spot) []float32 {
	field := &s.fields[at.level]
	dst = append(dst, field.Values[at.index*field.Dims:][:field.Dims]...)
	s.verifier.Scores.Apply(dst[len(dst)-field.Dims:])
	return dst
}

// Compositions returns a box's compositions in a new slice, in the order of the Lattice.
func (s *Sampler) Compositions(box geom.Box) (values []float32) {
	s.locate(box)
	for _, at := range s.spots {
		values = s.appendValues(values, at)
	}
	return values
}

// Scene holds until the next call. Boxes overlap, so each composition's kernels are kept until the next frame.
func (s *Sampler) Scene(box geom.Box) *Scene {
	s.locate(box)
	count, known := s.kernel.Count, len(s.cached)
	s.values = s.values[:0]
	for _, at := range s.spots {
		if slot := &s.slots[at.level][at.index]; *slot == 0 {
			s.values, s.cached = s.appendValues(s.values, at), s.cached[:len(s.cached)+count]
			*slot = int32(len(s.cached) / count)
		}
	}
	s.kernel.Apply(s.cached[known:], s.values)
	for j, at := range s.spots {
		copy(s.scene.Row(j), s.cached[int(s.slots[at.level][at.index]-1)*count:])
	}
	return &s.scene
}

// Verifier is the part of stage 6 that weighs relevant compositions, and pairs of them, in each box.
type Verifier struct {
	*Sampler
	*Binder
}

// NewVerifier takes a model that has a Verifier.
func NewVerifier(m *model.Model) Verifier {
	v := m.Verifier
	return Verifier{NewSampler(v, m.Dims()), NewBinder(&v.Kernels, v.Side*v.Side, true)}
}

// Enter turns the binder to a box of the sampler's frame.
func (v Verifier) Enter(box geom.Box, shape *model.Shape) {
	v.Binder.Begin(v.Scene(box), shape)
	v.Move(v.Place)
}

// Verify adds its terms to the evidence that a frame's fields gave.
func (v Verifier) Verify(ev *pipeline.Evidence, fields []compose.Field, shape *model.Shape) {
	v.Sampler.Begin(fields)
	for c := range ev.Frame {
		ev.Frame[c][model.Compositions], ev.Frame[c][model.Pairs] = unboxed, unboxed
	}
	for i := range ev.Candidates {
		candidate := &ev.Candidates[i]
		terms, frame := &candidate.Terms, &ev.Frame[candidate.Category]
		v.Enter(candidate.Box, shape)
		v.Bind(terms, candidate.Category)
		if terms[model.Vote] == frame[model.Vote] { // the box that speaks for the frame
			frame[model.Compositions], frame[model.Pairs] = terms[model.Compositions], terms[model.Pairs]
		}
	}
}
