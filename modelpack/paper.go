package modelpack

import (
	"bytes"

	"seelatch/internal/model"
)

const paperTag, verifierTag = "PAPR", "NKDA"

// holdsPaper reports whether the paper's model comes next, in place of the sections of the grid.
func (c *codec) holdsPaper(m *model.Model) bool {
	if !c.writing && bytes.HasPrefix(c.data, []byte(paperTag)) {
		m.Paper = new(model.Paper)
	}
	return m.Paper != nil
}

func paperLayout(c *codec, m *model.Model) {
	p := m.Paper
	c.section(paperTag, func(c *codec) {
		h := &p.Harris
		c.flags(&h.Grey, &p.Several)
		c.ints(&h.Points, &h.Compositions)
		c.floats(&h.Weakest, &h.Strengths[0], &h.Strengths[1], &h.Strengths[2], &h.EdgeFloor, &h.StrengthWeight, &h.ColourWeight, &h.Radius)
		for i := range counted(c, &h.Scales, 4) {
			c.ints(&h.Scales[i])
		}
		landmarksLayout(c, &p.Scenes)
		banksLayout(c, &p.Shape.Context, &p.Shape.Density, &p.Shape.Presence)
		shapeLayout(c, &h.Scores, &p.Kernels, &p.Shape)
	})
	c.section("NAME", func(c *codec) {
		for i := range counted(c, &m.Categories, 8*model.TermCount) {
			confidenceLayout(c, &m.Categories[i])
		}
	})
}

// verifierLayout moves a section that a grid model may lack.
func verifierLayout(c *codec, m *model.Model) {
	if !c.writing && bytes.HasPrefix(c.data, []byte(verifierTag)) {
		m.Verifier = new(model.Verifier)
	}
	if v := m.Verifier; v != nil {
		c.section(verifierTag, func(c *codec) {
			c.ints(&v.Side, &v.Finer)
			shapeLayout(c, &v.Scores, &v.Kernels, &v.Shape)
		})
	}
}

func shapeLayout(c *codec, z *model.ZScores, k *model.Kernels, s *model.Shape) {
	c.weights(&z.Mean)
	c.weights(&z.Scale)
	c.floats(&k.Spacing)
	landmarksLayout(c, &k.Compositions)
	landmarksLayout(c, &k.Pairs)
	banksLayout(c, &s.Relevance, &s.Compositions, &s.PairRelevance, &s.Pairs)
}

func landmarksLayout(c *codec, landmarks *model.Landmarks) {
	c.floats(&landmarks.Gamma)
	c.weights(&landmarks.Points)
}

func banksLayout(c *codec, banks ...*model.Bank) {
	for _, bank := range banks {
		c.weights(&bank.Weights)
		for i := range counted(c, &bank.Biases, 4) {
			c.floats(&bank.Biases[i])
		}
	}
}
