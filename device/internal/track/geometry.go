package track

import (
	"image"
	"math"
)

// Point is a place in the picture, in fractions of its width and height, so that it outlasts a change of size.
type Point struct{ X, Y float64 }

func (p Point) minus(q Point) Point   { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }
func (p Point) dot(q Point) float64   { return p.X*q.X + p.Y*q.Y }
func (p Point) length() float64       { return math.Hypot(p.X, p.Y) }

// Box is a rectangle in the same fractions.
type Box struct{ Left, Top, Right, Bottom float64 }

func boxOf(r image.Rectangle, size image.Point) Box {
	width, height := float64(size.X), float64(size.Y)
	return Box{float64(r.Min.X) / width, float64(r.Min.Y) / height, float64(r.Max.X) / width, float64(r.Max.Y) / height}
}

// Pixels places the box in a frame of a size.
func (b Box) Pixels(size image.Point) image.Rectangle {
	at := func(fraction float64, length int) int { return int(math.Round(fraction * float64(length))) }
	return image.Rect(at(b.Left, size.X), at(b.Top, size.Y), at(b.Right, size.X), at(b.Bottom, size.Y))
}

func (b Box) width() float64  { return b.Right - b.Left }
func (b Box) height() float64 { return b.Bottom - b.Top }
func (b Box) area() float64   { return b.width() * b.height() }
func (b Box) centre() Point   { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }

func (b Box) moved(dx, dy float64) Box {
	return Box{b.Left + dx, b.Top + dy, b.Right + dx, b.Bottom + dy}
}

func (b Box) shared(c Box) float64 {
	return max(0, min(b.Right, c.Right)-max(b.Left, c.Left)) * max(0, min(b.Bottom, c.Bottom)-max(b.Top, c.Top))
}

// overlap is the intersection over the union.
func (b Box) overlap(c Box) float64 {
	shared := b.shared(c)
	return shared / (b.area() + c.area() - shared)
}

// apart is the distance between the centres, in units of the larger box.
func (b Box) apart(c Box) float64 {
	step := b.centre().minus(c.centre())
	return math.Hypot(step.X/max(b.width(), c.width()), step.Y/max(b.height(), c.height()))
}

// Polygon is a closed outline.
type Polygon []Point

// contains counts the edge as inside, since a box that touches the frame's border lies on it.
func (g Polygon) contains(p Point) bool {
	inside := false
	for i, a := range g {
		b := g[(i+1)%len(g)]
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
			inside = !inside
		}
	}
	return inside || g.near(p, 1e-9)
}

func (g Polygon) near(p Point, distance float64) bool {
	for i, a := range g {
		edge, offset := g[(i+1)%len(g)].minus(a), p.minus(a)
		along := min(1, max(0, offset.dot(edge)/max(edge.dot(edge), math.SmallestNonzeroFloat64)))
		if offset.minus(Point{edge.X * along, edge.Y * along}).length() <= distance {
			return true
		}
	}
	return false
}

// Flat reports whether all the points lie on one line, and so enclose nothing.
func (g Polygon) Flat() bool {
	for i := 2; i < len(g); i++ {
		if math.Abs(g[i-1].minus(g[0]).cross(g[i].minus(g[0]))) > 1e-9 {
			return false
		}
	}
	return true
}
