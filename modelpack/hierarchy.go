package modelpack

import (
	"bytes"

	"seelatch/internal/model"
)

const hierarchyTag = "HIER"

// hierarchyLayout moves a section that a grid model may lack.
func hierarchyLayout(c *codec, m *model.Model) {
	if !c.writing && bytes.HasPrefix(c.data, []byte(hierarchyTag)) {
		m.Hierarchy = new(model.Hierarchy)
	}
	h := m.Hierarchy
	if h == nil {
		return
	}
	c.section(hierarchyTag, func(c *codec) {
		c.floats(&h.Peaks.Strength, &h.Peaks.Edges)
		for i := range counted(c, &h.Parts, 32) {
			p := &h.Parts[i]
			c.ints(&p.Level, &p.Children[0], &p.Children[1])
			c.floats(&p.X, &p.Y, &p.Across, &p.Shear, &p.Down)
		}
		for i := range m.Categories {
			for j := range counted(c, &m.Categories[i].PartWeights, 24) {
				weight := &m.Categories[i].PartWeights[j]
				c.ints(&weight.Part)
				c.floats(&weight.Weight, &weight.Frame[0], &weight.Frame[1], &weight.Frame[2], &weight.Frame[3])
			}
		}
	})
}
