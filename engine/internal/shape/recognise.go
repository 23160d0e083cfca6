package shape

import (
	"image"

	"seelatch/engine/internal/dense"
	"seelatch/engine/internal/pipeline"
	"seelatch/internal/model"
)

// Recogniser runs the paper's method on frames.
type Recogniser struct {
	*Observer
	*Analyser
	learned *model.Shape
}

// NewRecogniser takes a model that has a Paper.
func NewRecogniser(m *model.Model) *Recogniser {
	return &Recogniser{NewObserver(m), NewAnalyser(m), &m.Paper.Shape}
}

// ScoreFrame looks at a frame that is not empty. The evidence holds until the next call.
func (r *Recogniser) ScoreFrame(frame *image.YCbCr) *pipeline.Evidence {
	r.Begin(r.Observe(frame), r.learned)
	return r.Evidence()
}

// Evidence weighs every category, and boxes the likeliest. Each factor of Eq. 16 or 20 is one term, as log odds.
func (a *Analyser) Evidence() *pipeline.Evidence {
	ev := &a.evidence
	ev.Frame, ev.Candidates = dense.Sized(ev.Frame, len(a.every)), ev.Candidates[:0]
	posterior := a.ContextPosterior()
	for c := range ev.Frame {
		ev.Frame[c] = model.Terms{model.Context: LogOdds(a.contextScores, c), model.Compositions: unboxed, model.Pairs: unboxed}
	}
	if a.boxed {
		a.detect(ev, posterior)
	} else {
		a.recognise(ev, posterior)
	}
	return ev
}

// recognise is Algorithm 2. It has no boxes of its own, so those come from Algorithm 4's alternation.
func (a *Analyser) recognise(ev *pipeline.Evidence, context []float32) {
	a.Move(a.Centre(context))
	likeliest := a.Likeliest()
	a.DrawPairs()
	a.ScorePairs(a.RelevantPairs(likeliest)...)
	for c := range ev.Frame {
		a.setTerms(&ev.Frame[c], c)
	}
	for _, c := range likeliest {
		ev.Candidates = append(ev.Candidates, pipeline.Candidate{Category: c, Box: a.scene.Box(a.Box(c)), Terms: ev.Frame[c]})
	}
}

// detect is Algorithm 4, for the categories that context finds likeliest.
func (a *Analyser) detect(ev *pipeline.Evidence, context []float32) {
	a.categories = Best(a.categories, context[:len(a.every)], a.likeliest)
	for _, c := range a.categories {
		a.Move(a.Box(c))
		a.Bind(&ev.Frame[c], c)
		ev.Candidates = append(ev.Candidates, pipeline.Candidate{Category: c, Box: a.scene.Box(a.place), Terms: ev.Frame[c]})
	}
}

// Likeliest returns the likeliest categories by Eq. 16 without its pairs. It follows ContextPosterior and Move.
func (a *Analyser) Likeliest() []int {
	a.Score(a.Relevant(a.every)...)
	for c := range a.posterior {
		a.posterior[c] = a.contextScores[c] + a.CompositionScores[c]
	}
	a.categories = Best(a.categories, a.posterior[:len(a.every)], a.likeliest)
	return a.categories
}
