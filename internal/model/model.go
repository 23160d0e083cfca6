// Package model holds what training learns and detection needs: every parameter that a result depends on.
package model

import (
	"image"
	"slices"

	"seelatch/internal/geom"
)

// The sizes that a pack's format fixes.
const (
	Bins           = 8 // in one block of a descriptor
	Blocks         = 5 // four subpatches of edges, then colour
	DescriptorSize = Blocks * Bins
	TextureSize    = 64 // bins of patterns round a pixel
	Prototypes     = 32 // that a block is quantised to
	ShareLevels    = 3  // that a subpatch's share of the edge energy is quantised to
	GridSide       = 4  // of the soft grid over a box
	GridCells      = GridSide * GridSide
	BoxBags        = 8                   // a box at its own level and at a finer one, its core, its surround and its quarters
	ContextBags    = 3*GridCells + 2 + 2 // a frame's means, fine peaks and coarse peaks at 4×4; then two means and two peaks of the whole
)

// Model is a trained detector.
type Model struct {
	Size            int       // the long side of the finest pyramid level, in pixels
	Crop            *geom.Box // the part of each frame that is looked at, or nil for all
	AnyAngle, Exact bool      // how it was taught, so that it can be taught again alike. Detection reads neither
	FirstLevel      int       // the finest level that is described
	Skipped         Levels    // not made. Those after them serve only the context
	Parts           Parts
	Codebook        Codebook
	Mean            []float32 // the root of the training photos' mean composition
	Context         ZScores   // of a frame's context
	Scene           SceneModel
	OtherScenes     []SceneModel // the same scene in other modes of the camera, such as grey
	Search          Search
	BoxRegressor    BoxRegressor
	Categories      []Category
	Hierarchy       *Hierarchy // or nil
	Verifier        *Verifier  // or nil
	Upright         *Upright   // or nil
	Paper           *Paper     // nil unless the model is the paper's own
	FromFormat2     bool       // so that such a pack is written as it was read
}

// Levels is a run of pyramid levels.
type Levels struct{ First, Count int }

// Holds reports whether a level is one of them.
func (l Levels) Holds(level int) bool { return l.First <= level && level < l.First+l.Count }

// Upright takes a second look at each slender object, in a patch that is turned so that it stands upright.
// Slanting objects that lie side by side have nearly the same box, so only that can part them.
type Upright struct {
	Model         // of patches that are Size high. Its categories are the slender ones, with the same names and thresholds
	Width int     // of a patch
	Scale float32 // pixels at the outer model's working size for each of a patch
}

// Format is that of the model's pack. It is 1 if that can hold the model, since every daemon reads it.
func (m *Model) Format() int {
	switch {
	case m.Skipped != Levels{}:
		return 3
	case m.Crop == nil && !m.AnyAngle && !m.Exact && len(m.OtherScenes) == 0 && !m.Discriminates() && m.Upright == nil:
		return 1
	case m.FromFormat2:
		return 2
	}
	return 3
}

// Discriminates reports whether the categories have discriminants.
func (m *Model) Discriminates() bool {
	return len(m.Categories) > 0 && m.Categories[0].Discriminant.Weights != nil
}

// CategoryNumber returns -1 for an unknown name.
func (m *Model) CategoryNumber(name string) int {
	return slices.IndexFunc(m.Categories, func(c Category) bool { return c.Name == name })
}

// View is the part of a frame that the model looks at, measured from the frame's top left corner.
func (m *Model) View(frame image.Point) image.Rectangle {
	if m.Crop == nil {
		return image.Rectangle{Max: frame}
	}
	return m.Crop.Rect(frame)
}

// Dims is the length of a composition: a value for each word, then a texture, then a descriptor.
func (m *Model) Dims() int { return len(m.Codebook.Words) + TextureSize + DescriptorSize }

// BagsSize is the length of what stage 6 makes of a box: its bags, then 8 similarities between them.
func BagsSize(dims int) int { return BoxBags*dims + 8 }

// SidesSize is the length of what stage 6 makes of a box's sides: two bags and 12 similarities for each, then 8 values for its shape.
func SidesSize(dims int) int { return 4*(2*dims+12) + 8 }

// DetailSize is the length of what tells look-alikes apart: a box's bags, one more for each cell of its grid, then 8 values for its size and place.
func DetailSize(dims int) int { return BagsSize(dims) + GridCells*dims + 8 }

// BoxRegressor says, from SidesSize values, how far to move a box's left, top, right and bottom, as shares of its width and height.
type BoxRegressor [4]Linear

// Descriptor is one atomic part (Eq. 1).
type Descriptor [DescriptorSize]float32

// Parts says how a patch is described and quantised.
type Parts struct {
	EdgeFloor     float32 // added to a patch's edge energy, so that noise on a flat patch stays small
	ColourWeight  float32 // of the colour block against the edge blocks
	ColourGain    float32 // of hues against dark and light
	TextureWeight float32 // of the texture against a family of words
	TextureMargin int     // the grey levels by which a neighbour must be brighter to count
	Shapes        [Prototypes][Bins]float32
	Colours       [Prototypes][Bins]float32
	Shares        [ShareLevels]float32 // lengths of an edge block, ascending
}

// Codebook is the words that all categories share (Eq. 2).
type Codebook struct {
	Temperature float32
	Words       []Descriptor
	Second      Family
}

// Family sets the last words of a codebook apart. A part has a distribution of its own over them,
// in which colour has another weight: some things are told apart by shape, and others by colour.
type Family struct {
	Words       int     // 0 for none
	Colour      float32 // scales distances in the colour block
	Temperature float32
}

// SceneModel is the scenes that a model was taught in: those whose 4×4 bags lie within Radius of Mean.
type SceneModel struct {
	Mean   []float32
	Radius float32
}

// Search says how scored windows become boxes.
type Search struct {
	Voted       int     // context picks at most this many categories to vote on
	Boxes       int     // the most that one category yields in a frame
	Verified    int     // how many of those are verified however weak their vote
	Promising   float32 // the vote above which further boxes are
	RefineAbove float32 // the sum of vote and bags above which a box is refined, and verified again
	PreNMSIoU   float32 // intersection over union at which only the stronger of two windows is verified
	NMSIoU      float32 // intersection over union at which the weaker of two boxes is dropped
	VotingIoU   float32 // intersection over union at which the weaker also pulls on the stronger (box voting)
	Inside      float32 // as NMSIoU, but as a share of the smaller box
	Softness    float32 // the fall in score over which a neighbour's pull on a box fades to nothing
}

// Category is one thing to find.
type Category struct {
	Name         string
	Context      Linear // over ContextBags × Dims values
	Template     Template
	Bags         Linear       // over BagsSize values
	Discriminant Linear       // over DetailSize values, against those of the others. All categories have one, or none has
	PartWeights  []PartWeight // parts of the hierarchy
	InBox        Calibration  // that a box holds the category
	InFrame      Calibration  // that the frame does, from its best box
	Threshold    float32
}

// Linear is the score Weights·x + Bias.
type Linear struct {
	Weights []float32
	Bias    float32
}

// Template weighs compositions by their place in a box (Eq. 16).
type Template struct {
	Weights []float32 // Dims × GridCells
	Windows []Window
	Levels  [MaxLevel + 1]float32 // a bias for each: how likely objects of that size are
}

// Bias is added to the votes for a window on a level.
func (t *Template) Bias(window, level int) float32 { return t.Windows[window].Bias + t.Levels[level] }

// Window is a box shape, in compositions, and the pyramid levels that it is tried on.
type Window struct {
	Width, Height         int
	FirstLevel, LastLevel int
	Bias                  float32
}

// Terms are the scores that a calibration combines.
type Terms [TermCount]float32

// The places in Terms.
const (
	Vote = iota
	Context
	Bags
	Rival // the best Bags of any other category for the same box, or with discriminants -ln P(category | box)
	Compositions
	Pairs
	Novelty        // how far the frame lies outside the scene model, in radii
	HierarchyScore // the weighted parts that support the box
	TermCount
)

// Calibration turns terms into the log odds Weights·terms + Bias.
type Calibration struct {
	Weights Terms
	Bias    float32
}

// LogOdds applies the calibration.
func (c *Calibration) LogOdds(terms Terms) float64 {
	sum := float64(c.Bias)
	for i, w := range c.Weights {
		sum += float64(w) * float64(terms[i])
	}
	return sum
}
