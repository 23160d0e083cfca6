package inspect

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"

	"seelatch/engine/internal/hierarchy"
	"seelatch/internal/geom"
	"seelatch/internal/model"
)

// parseTree is one instance of a part, or of a word if it has no children.
type parseTree struct {
	level    int
	box      geom.Box // round its leaves
	x, y     float32  // in shares of the picture
	children []parseTree
}

func newParseTree(parse *hierarchy.Parse, parts []model.Pair, part int, instance *hierarchy.Instance) parseTree {
	node := func(level int, at *hierarchy.Instance) parseTree {
		return parseTree{level: level, box: parse.Box(at), x: at.X / float32(parse.TokenMap.Grid.X), y: at.Y / float32(parse.TokenMap.Grid.Y)}
	}
	tree := node(parts[part].Level, instance)
	for i, child := range parts[part].Children {
		if below := &parse.Instances[instance.Children[i]]; tree.level == 1 {
			tree.children = append(tree.children, node(0, below))
		} else {
			tree.children = append(tree.children, newParseTree(parse, parts, child, below))
		}
	}
	return tree
}

// levelColour is white for leaves, and runs from yellow through red to blue as parts grow.
func levelColour(level int) color.RGBA {
	colours := [...]color.RGBA{
		{0xff, 0xff, 0xff, 0xff}, {0xff, 0xd6, 0x2e, 0xff}, {0xff, 0x8f, 0x45, 0xff}, {0xff, 0x5c, 0x8a, 0xff},
		{0xd0, 0x8c, 0xff, 0xff}, {0x4d, 0xc9, 0xff, 0xff}, {0x4c, 0xe0, 0x6a, 0xff},
	}
	return colours[min(level, len(colours)-1)]
}

// draw joins each node's children by a line, and marks the leaves. The whole picture that was parsed lies at frame on the canvas.
func (t parseTree) draw(canvas *image.RGBA, frame image.Rectangle) {
	position := func(n parseTree) image.Point {
		return frame.Min.Add(image.Pt(int(n.x*float32(frame.Dx())), int(n.y*float32(frame.Dy()))))
	}
	from, to, width := position(t), position(t), float32(5)
	if t.children != nil {
		from, to, width = position(t.children[0]), position(t.children[1]), 2
	}
	stroke(canvas, from, to, width+2, color.RGBA{A: 0xff})
	stroke(canvas, from, to, width, levelColour(t.level))
	for _, child := range t.children {
		child.draw(canvas, frame)
	}
}

// stroke draws a smooth line with square ends.
func stroke(canvas *image.RGBA, from, to image.Point, width float32, colour color.RGBA) {
	area := image.Rectangle{from, to}.Canon().Inset(-int(width) - 1).Intersect(canvas.Rect)
	if area.Empty() {
		return
	}
	from, to = from.Sub(area.Min), to.Sub(area.Min)
	sin, cos := math.Sincos(math.Atan2(float64(to.Y-from.Y), float64(to.X-from.X)))
	x, y := float32(cos)*width/2, float32(sin)*width/2
	pen := vector.NewRasterizer(area.Dx(), area.Dy())
	pen.MoveTo(float32(from.X)-x-y, float32(from.Y)-y+x)
	pen.LineTo(float32(to.X)+x-y, float32(to.Y)+y+x)
	pen.LineTo(float32(to.X)+x+y, float32(to.Y)+y-x)
	pen.LineTo(float32(from.X)-x+y, float32(from.Y)-y-x)
	pen.ClosePath()
	pen.Draw(canvas, area, image.NewUniform(colour), image.Point{})
}
