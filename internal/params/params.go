// Package params holds the tunables of training. A preset is a value of Params, and an experiment changes its fields.
package params

import "seelatch/internal/model"

// Params are all that training can be tuned by, stage by stage.
type Params struct {
	Augment     Augment
	Codebook    Codebook
	Whitening   Whitening
	Difference  Difference
	Relevance   Relevance
	Pattern     Pattern
	Upright     Upright
	Windows     Windows
	Context     Context
	Scene       Scene
	Mining      Mining
	Regressor   Regressor
	Calibration Calibration
	Search      model.Search
	Verifier    *Verifier // nil for none
	Paper       Paper     // only for the paper's own model
}

// Override changes a preset for an experiment.
type Override func(*Params)

// Augment bounds how far an augmented photo differs from the original.
type Augment struct {
	Stops float64 // of exposure, either way
	Zoom  float64 // octaves, either way
	Shift float64 // pixels, either way
	Noise float64 // standard deviation in grey levels, for a fixed camera
}

// Codebook tunes the words (Eq. 2).
type Codebook struct {
	Parts       model.Parts // how a patch is described; the prototypes are learned
	ColourWords int         // in the first family, which weighs colour as the descriptor does
	ShapeWords  int         // in the second
	ShapeColour float32     // scales colour distances in the second
	Sharpness   float32     // the Gibbs temperature over the mean squared distance to the nearest word
	Photos      int         // that patches are drawn from, at most
	Patches     int         // drawn in all
	ObjectShare float64     // of the patches come from boxes, so that the words describe the objects
	FlatWeight  float32     // of a flat patch in the draw; one with edges has up to 1 more
}

// Whitening tunes the whitening of a window's grid of compositions.
type Whitening struct {
	Windows    int    // drawn to estimate the covariance
	Side       int    // of those windows, in compositions
	Directions [4]int // kept in each band of spatial frequency, lowest first
	Ridge      float64
	Contrast   float64 // each band keeps its variance to this power: 0 makes all bands alike
}

// Difference tunes the comparison with background photos.
type Difference struct {
	Backgrounds int // that each photo is compared with, at most
}

// Relevance tunes the choice among object proposals.
type Relevance struct {
	Proposals     int     // for one photo, at most
	Budget        int     // proposals in memory at once
	Weight        float32 // turns a proposal's relevance into log odds, to add to its objectness
	Cost          float32 // of the hinge loss
	GivenCost     float32 // scales the cost of a box that the user gave
	Rounds        int
	Negatives     int     // proposals from photos without the category
	MinCertainty  float32 // the mean under which training asks for boxes
	MinHeldOutAUC float64 // likewise
}

// Pattern tunes the search for a recurring window.
type Pattern struct {
	Side     int     // of the window, in compositions
	Seeds    int     // random windows to start from
	Rounds   int     // each keeps the better half
	Photos   int     // to learn from, with the category and without
	MinShare float64 // of a photo that a pattern covers; smaller ones are mostly parts of things
	MinAUC   float64 // on its own photos, under which the search is given up
	MaxError float64 // 1 - AUC on held-out photos
}

// Upright tunes the test of whether a category has a way up.
type Upright struct {
	Photos     int
	Similarity float32 // of turned to untouched photos, above which it has none
}

// Windows tunes the choice of box shapes. Areas are in compositions.
type Windows struct {
	SmallestArea int     // allowed only on the two finest levels
	MinArea      int     // on the others
	MaxArea      int     // on any
	SizeMargin   float64 // how much smaller than the taught boxes an object is still looked for
	MinGain      float64 // in mean IoU, for which one more window is added
}

// Context tunes the ridge regression on whole frames (Eq. 9).
type Context struct {
	Copies       int       // augmented copies of each photo, the original included
	Rows         int       // photos times copies, at most: the fit's time grows with their cube
	Ridges       []float32 // to choose among, as shares of a context's squared length
	MirrorLeeway float64   // mirrored copies teach unless they raise the held-out error by more than this factor
	EasyAUC      float64   // if context alone reaches this for every category, no finer level is described
}

// Scene tunes the scene model of a fixed camera.
type Scene struct {
	Photos           int
	Darker, Brighter float64 // stops by which the light may change
	Leeway           float32 // scales the largest distance of any training photo into the radius
}

// Mining tunes the fit of the vote and the bags by hard negative mining.
type Mining struct {
	Rounds                         int     // one of random negatives, and then those of hard ones
	VoteCost, BagsCost             float32 // of the squared hinge losses
	PositivePhotos, NegativePhotos int     // in one round, at most
	Negatives                      int     // that a round may add; with a few hundred, the fit never settles on a hard category
	MaxWindows, MaxBags            int     // samples that one category keeps between rounds
	Batch                          int     // categories whose samples are in memory at once
	WindowBias, LevelBias          float32 // the constant features that carry biases; a smaller one holds its bias nearer to 0
	ClutterShare                   float64 // of background photos get synthetic clutter
	PositiveIoU, NegativeIoU       float32 // a window is positive from the first, and negative up to the second
	Jitter                         float32 // of a true box's sides for the bags, as a share of its size
}

// Regressor tunes the box regression.
type Regressor struct {
	Pictures, Boxes int     // augmented photos at most, and boxes from each
	Jitter          float32 // of a true box's sides, as a share of its size
	MinIoU          float32 // with an object, for a box to be moved onto it
	Ridge           float64 // for each box, with 100 objects; it falls with the root of their number
}

// Calibration tunes confidences and thresholds.
type Calibration struct {
	Frame, Box     Prior
	TieVoteToBags  bool    // one weight for both, where boxes were given
	FrameContext   bool    // the frame's weight for the context, where boxes were guessed
	LabelSmoothing bool    // by each guessed box's uncertainty
	Blur           float64 // of each score in choosing a threshold, in log odds
	AlarmCost      float64 // of a false alarm, against 1 for a miss
}

// Prior is a Gaussian over a calibration's weights. A precision of 0 stands for 1.
type Prior struct{ Mean, Precision model.Terms }

// Kernels sizes the paper's kernel classifiers, and says how smooth they are.
type Kernels struct {
	Landmarks          int
	RelevanceLandmarks int     // the first of them, which relevance uses
	ShapeLandmarks     int     // likewise P(c | g, s)
	PairLandmarks      int     // likewise pairs
	Fall               float32 // of the kernel between compositions: see nkda.NewLandmarks
	Spacing            float32
	Ridge, PairRidge   float32
	// Separate fits single compositions and pairs, as the paper does, and not the sums that Eq. 16 takes.
	Separate bool
}

// Verifier tunes the kernel terms of stage 6.
type Verifier struct {
	Kernels     Kernels
	Side, Finer int // see model.Verifier
	Boxes       int // of the vote's that it is taught with, besides the true ones
}

// Paper tunes Ommer and Buhmann's own model.
type Paper struct {
	Harris         model.Harris
	Words          int
	Sharpness      float32 // as in Codebook
	SceneLandmarks int
	SceneFall      float32
	One, Several   PaperFit // where every photo has exactly one label, and otherwise
	Prior          Prior
}

// PaperFit is the regularisation of the paper's classifiers.
type PaperFit struct {
	Kernels    Kernels
	SceneRidge float32
}
