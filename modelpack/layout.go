package modelpack

import (
	"bytes"
	"cmp"

	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// layout is the order of a pack's values. docs/pack-format.md follows it.
func layout(c *codec, m *model.Model) {
	const tag = "UPRT"
	modelLayout(c, m)
	if !c.writing && bytes.HasPrefix(c.data, []byte(tag)) {
		m.Upright = new(model.Upright)
	}
	if u := m.Upright; u != nil {
		c.section(tag, func(c *codec) {
			c.ints(&u.Width)
			c.floats(&u.Scale)
			modelLayout(c, &u.Model)
		})
	}
}

func modelLayout(c *codec, m *model.Model) {
	viewLayout(c, m)
	skipLayout(c, m)
	c.section("SRCH", func(c *codec) {
		s := &m.Search
		c.ints(&m.Size, &m.FirstLevel, &s.Voted, &s.Boxes, &s.Verified)
		c.floats(&s.Promising, &s.RefineAbove, &s.PreNMSIoU, &s.NMSIoU, &s.VotingIoU, &s.Inside, &s.Softness)
	})
	c.section("WORD", func(c *codec) {
		c.ints(&m.Codebook.Second.Words)
		c.floats(&m.Codebook.Temperature, &m.Codebook.Second.Colour, &m.Codebook.Second.Temperature)
		for i := range counted(c, &m.Codebook.Words, 2*model.DescriptorSize) {
			c.halves(m.Codebook.Words[i][:])
		}
		c.weights(&m.Mean)
	})
	if c.holdsPaper(m) {
		paperLayout(c, m)
		return
	}
	c.section("PART", func(c *codec) {
		p := &m.Parts
		c.floats(&p.EdgeFloor, &p.ColourWeight, &p.ColourGain, &p.TextureWeight)
		c.ints(&p.TextureMargin)
		c.halves(p.Shares[:])
		for i := range model.Prototypes {
			c.halves(p.Shapes[i][:])
			c.halves(p.Colours[i][:])
		}
	})
	c.section("SCEN", func(c *codec) {
		c.weights(&m.Context.Mean)
		c.weights(&m.Context.Scale)
		sceneLayout(c, &m.Scene)
	})
	c.section("EDGE", func(c *codec) {
		for side := range m.BoxRegressor {
			linearLayout(c, &m.BoxRegressor[side])
		}
	})
	c.section("CATS", func(c *codec) {
		for i := range counted(c, &m.Categories, 2*model.GridCells*model.DescriptorSize) {
			categoryLayout(c, &m.Categories[i])
		}
	})
	discriminantLayout(c, m)
	hierarchyLayout(c, m)
	verifierLayout(c, m)
}

// viewLayout moves the section that every pack from format 2 on starts with.
func viewLayout(c *codec, m *model.Model) {
	const tag = "VIEW"
	if m.Format() < 2 && (c.writing || !bytes.HasPrefix(c.data, []byte(tag))) {
		return
	}
	c.section(tag, func(c *codec) {
		crop := *cmp.Or(m.Crop, &geom.Whole)
		c.floats(&crop.Left, &crop.Top, &crop.Right, &crop.Bottom)
		if !c.writing && crop != geom.Whole {
			m.Crop = &crop
		}
		c.flags(&m.AnyAngle, &m.Exact)
		for i := range counted(c, &m.OtherScenes, 2*model.GridCells*model.DescriptorSize) {
			sceneLayout(c, &m.OtherScenes[i])
		}
	})
}

func skipLayout(c *codec, m *model.Model) {
	const tag = "SKIP"
	if m.Skipped != (model.Levels{}) || !c.writing && bytes.HasPrefix(c.data, []byte(tag)) {
		c.section(tag, func(c *codec) { c.ints(&m.Skipped.First, &m.Skipped.Count) })
	}
}

func discriminantLayout(c *codec, m *model.Model) {
	const tag = "DISC"
	if !m.Discriminates() && (c.writing || !bytes.HasPrefix(c.data, []byte(tag))) {
		return
	}
	c.section(tag, func(c *codec) {
		for i := range m.Categories {
			linearLayout(c, &m.Categories[i].Discriminant)
		}
	})
}

func sceneLayout(c *codec, scene *model.SceneModel) {
	c.weights(&scene.Mean)
	c.floats(&scene.Radius)
}

func linearLayout(c *codec, linear *model.Linear) {
	c.weights(&linear.Weights)
	c.floats(&linear.Bias)
}

func confidenceLayout(c *codec, category *model.Category) {
	c.text(&category.Name)
	c.floats(&category.Threshold)
	for _, calibration := range []*model.Calibration{&category.InBox, &category.InFrame} {
		for i := range calibration.Weights {
			c.floats(&calibration.Weights[i])
		}
		c.floats(&calibration.Bias)
	}
}

func categoryLayout(c *codec, category *model.Category) {
	confidenceLayout(c, category)
	linearLayout(c, &category.Context)
	linearLayout(c, &category.Bags)
	c.weights(&category.Template.Weights)
	c.halves(category.Template.Levels[:])
	for i := range counted(c, &category.Template.Windows, 20) {
		w := &category.Template.Windows[i]
		c.ints(&w.Width, &w.Height, &w.FirstLevel, &w.LastLevel)
		c.floats(&w.Bias)
	}
}
