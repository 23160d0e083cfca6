package model

// Paper is the model of Ommer and Buhmann's own method. A Model that has one uses no grid, template or bags.
type Paper struct {
	Harris Harris
	// Several chooses Algorithm 4, a box for each category, over Algorithm 2, one object in a frame.
	Several bool
	Scenes  Landmarks // for the context
	Kernels Kernels
	Shape   Shape
}

// Verifier adds the terms of compositions and of pairs to the boxes of a grid model (stage 6).
type Verifier struct {
	Side    int // a box is sampled at Side × Side compositions
	Finer   int // on a level this much finer than its own
	Scores  ZScores
	Kernels Kernels
	Shape   Shape // without Context, Density and Presence
}

// Kernels are what all classifiers of compositions and of pairs share.
type Kernels struct {
	// Compositions come in twos from one photo, so that each is also a pair with its neighbour.
	Compositions Landmarks
	Pairs        Landmarks // the offset r of each of the first landmarks from its neighbour, as x and y
	Spacing      float32   // between the cells of the soft grid of shifts, in box radii
}

// ZScores standardise each value of a composition.
type ZScores struct{ Mean, Scale []float32 }

// Apply standardises one composition in place. The zero value leaves it as it is.
func (z *ZScores) Apply(values []float32) {
	for d, mean := range z.Mean {
		values[d] = (values[d] - mean) * z.Scale[d]
	}
}

// Harris says how compositions are made from interest points (Algorithm 1).
type Harris struct {
	Points    int        // the most interest points in a frame
	Weakest   float32    // the corner response below which a point is not one
	Scales    []int      // how often the frame is halved for each scale, ascending
	Strengths [3]float32 // the gradients between the four bins of edge strength
	EdgeFloor float32    // added to a subpatch's count of edge pixels, so that a stray one stays small
	// The weights of the histograms of strength and of colour, against those of orientation.
	StrengthWeight, ColourWeight float32
	Grey                         bool    // four bins of brightness stand in for eight of colour
	Compositions                 int     // on each scale
	Radius                       float32 // of a composition, in pixels of its scale
	Scores                       ZScores
}

// Landmarks are the points that a Gaussian kernel exp(−Gamma·distance²) is taken against.
type Landmarks struct {
	Points []float32
	Gamma  float32
}

// Shape holds the classifiers of the compositional shape model. Those of "classes" have a row for
// each category, and a last one for no category.
type Shape struct {
	Context       Bank // classes: ln P(c | gᴵ), up to a constant
	Density       Bank // categories: the Parzen estimate of p(g | c)
	Presence      Bank // categories: the log odds of P(χc | g)
	Relevance     Bank // categories: the log odds of P(χc | g, s), over GridCells × the first landmarks
	Compositions  Bank // classes: ln P(c | g, s), up to a constant, over GridCells × all landmarks
	PairRelevance Bank // categories: the log odds of P(χc | g, g′, r)
	Pairs         Bank // classes: ln P(c | g, g′, r), up to a constant
}

// Bank is several linear scores of the same values.
type Bank struct {
	Weights []float32 // a row for each bias
	Biases  []float32
}

// Dims is the length of a row.
func (b *Bank) Dims() int { return len(b.Weights) / len(b.Biases) }

// Row returns the weights of one score.
func (b *Bank) Row(i int) []float32 { return b.Weights[i*b.Dims():][:b.Dims()] }
