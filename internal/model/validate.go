package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"seelatch/internal/geom"
)

// largest bounds every weight, so that no sum in the engine overflows.
const largest = 1e6

// Validate returns the first reason why the engine could not run the model.
func (m *Model) Validate() error {
	words, s := len(m.Codebook.Words), m.Search
	switch {
	case m.Size < MinSize || m.Size > MaxSize:
		return fmt.Errorf("the working size %d is not between %d and %d", m.Size, MinSize, MaxSize)
	case m.FirstLevel < 0 || m.FirstLevel > CoarsestFirstLevel(m.Size):
		return fmt.Errorf("level %d cannot be the first", m.FirstLevel)
	case !m.validSkipped():
		return fmt.Errorf("%d levels cannot be skipped from level %d", m.Skipped.Count, m.Skipped.First)
	case m.Crop != nil && !ValidCrop(*m.Crop):
		return errors.New("the crop is out of range")
	case words == 0 || words > MaxWords || m.Paper == nil && words%WordBlock != 0:
		return fmt.Errorf("a codebook cannot have %d words", words)
	case !within(1e-6, largest, m.Codebook.Temperature) || !m.Codebook.Second.valid(words) ||
		slices.ContainsFunc(m.Codebook.Words, func(w Descriptor) bool { return !within(0, 100, w[:]...) }):
		return errors.New("the codebook has a value out of range")
	case m.Paper == nil && (len(m.Mean) != m.Dims() || !within(0, 100, m.Mean...)):
		return errors.New("the mean composition does not fit the codebook")
	case m.Paper == nil && !m.validScenes():
		return errors.New("the scene model does not fit the codebook")
	case m.Paper == nil && !m.Context.fit(ContextBags*m.Dims()):
		return errors.New("the context's z-scores do not fit the codebook")
	case m.Paper == nil && slices.ContainsFunc(m.BoxRegressor[:], func(side Linear) bool { return !side.fits(SidesSize(m.Dims())) }):
		return errors.New("the box regressor does not fit the codebook")
	case m.Paper == nil && !m.Parts.valid():
		return errors.New("the part settings have a value out of range")
	case s.Voted < 1 || s.Voted > MaxVoted || s.Boxes < 1 || s.Boxes > MaxBoxes || s.Verified < 0 || !bounded(s.Promising, s.RefineAbove) ||
		!within(0, 1, s.PreNMSIoU, s.NMSIoU, s.VotingIoU, s.Inside) || !within(0, largest, s.Softness):
		return errors.New("the search settings have a value out of range")
	case !m.validHierarchy():
		return errors.New("the hierarchy has a value out of range")
	case len(m.Categories) == 0 || len(m.Categories) > MaxCategories:
		return fmt.Errorf("there are %d categories, not between 1 and %d", len(m.Categories), MaxCategories)
	}
	for i := range m.Categories {
		c := &m.Categories[i]
		if err := CheckName(c.Name); err != nil {
			return err
		}
		if slices.ContainsFunc(m.Categories[:i], func(other Category) bool { return other.Name == c.Name }) {
			return fmt.Errorf("the category %q appears twice", c.Name)
		}
		if !c.calibrated() || m.Paper == nil && !c.valid(m) {
			return fmt.Errorf("the category %q has a value out of range", c.Name)
		}
	}
	if m.Upright != nil {
		if err := m.Upright.validate(m); err != nil {
			return fmt.Errorf("in its upright model, %w", err)
		}
	}
	if m.Paper != nil {
		return m.Paper.validate(words, len(m.Categories))
	}
	if m.Verifier != nil {
		return m.Verifier.validate(m.Dims(), len(m.Categories))
	}
	return nil
}

func (m *Model) validSkipped() bool {
	s := m.Skipped
	return s == Levels{} || s.First > m.FirstLevel && s.Count > 0 && max(s.First, s.Count) <= MaxLevel
}

func (u *Upright) validate(outer *Model) error {
	unknown := func(c Category) bool { return outer.CategoryNumber(c.Name) < 0 }
	switch {
	case outer.Paper != nil || u.Paper != nil || u.Verifier != nil || u.Upright != nil:
		return errors.New("the methods do not go together")
	case u.Width < MinSize/2 || u.Width > u.Size || u.Width%8 != 0 || u.Size%8 != 0 || !within(0.01, 100, u.Scale):
		return errors.New("the patch is out of range")
	case slices.ContainsFunc(u.Categories, unknown):
		return errors.New("a category is unknown")
	}
	return u.Validate()
}

// CoarsestFirstLevel is the last level that is still MinSize long, and so exists for every frame.
func CoarsestFirstLevel(size int) int {
	level := 0
	for area := size * size / 2; area >= MinSize*MinSize; area /= 2 {
		level++
	}
	return level
}

// CheckName says why a category cannot have this name.
func CheckName(name string) error {
	if name == "" || len(name) > MaxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the category name %.80q must be 1 to %d bytes of UTF-8 with no control characters", name, MaxNameBytes)
	}
	return nil
}

// ValidCrop reports whether a crop lies in the frame, and keeps some of it.
func ValidCrop(b geom.Box) bool {
	return within(0, 1, b.Left, b.Top, b.Right, b.Bottom) && b.Area() > 0
}

func (m *Model) validScenes() bool {
	invalid := func(s SceneModel) bool {
		return len(s.Mean) != GridCells*m.Dims() || !within(0, 100, s.Mean...) || !within(1e-3, largest, s.Radius)
	}
	return !invalid(m.Scene) && len(m.OtherScenes) <= MaxOtherScenes && !slices.ContainsFunc(m.OtherScenes, invalid)
}

func (c *Family) valid(words int) bool {
	return c.Words == 0 || c.Words > 0 && c.Words < words && c.Words%WordBlock == 0 && within(1e-6, 100, c.Colour, c.Temperature)
}

func (z *ZScores) fit(size int) bool {
	return len(z.Mean) == size && len(z.Scale) == size && within(0, 100, z.Mean...) && within(0, 1e4, z.Scale...)
}

func (p *Parts) valid() bool {
	for i := range Prototypes {
		if !within(0, 1.01, p.Shapes[i][:]...) || !within(0, 1.01, p.Colours[i][:]...) {
			return false
		}
	}
	return within(0.1, largest, p.EdgeFloor) && within(0, 100, p.ColourWeight, p.ColourGain, p.TextureWeight) &&
		p.TextureMargin >= 0 && p.TextureMargin <= math.MaxUint8 && within(0, 1, p.Shares[:]...) && slices.IsSorted(p.Shares[:])
}

func (c *Category) valid(m *Model) bool {
	windows := c.Template.Windows
	for _, w := range windows {
		if min(w.Width, w.Height) < MinWindowSide || max(w.Width, w.Height) > MaxWindowSide ||
			w.FirstLevel < m.FirstLevel || w.LastLevel < w.FirstLevel || w.LastLevel > MaxLevel || !bounded(w.Bias) {
			return false
		}
	}
	return len(windows) > 0 && len(windows) <= MaxWindows &&
		len(c.Template.Weights) == GridCells*m.Dims() && bounded(c.Template.Weights...) && bounded(c.Template.Levels[:]...) &&
		c.Context.fits(ContextBags*m.Dims()) && c.Bags.fits(BagsSize(m.Dims())) &&
		(c.Discriminant.fits(DetailSize(m.Dims())) || !m.Discriminates() && c.Discriminant.Weights == nil)
}

func (l *Linear) fits(size int) bool {
	return len(l.Weights) == size && bounded(l.Weights...) && bounded(l.Bias)
}

func (c *Category) calibrated() bool {
	return bounded(c.InBox.Weights[:]...) && bounded(c.InFrame.Weights[:]...) && bounded(c.InBox.Bias, c.InFrame.Bias) && within(0, 1, c.Threshold)
}

func bounded(values ...float32) bool { return within(-largest, largest, values...) }

// within is false for NaN.
func within(low, high float32, values ...float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(v >= low && v <= high) })
}
