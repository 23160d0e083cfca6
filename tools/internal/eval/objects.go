package eval

import (
	"slices"

	"seelatch/engine"
	"seelatch/engine/learn"
)

// ObjectCounts are at the pack's threshold, and only of the photos that have a labelled box of the category.
type ObjectCounts struct {
	// Boxed is the number of those photos.
	Boxed        int `json:"boxed"`
	Objects      int `json:"objects"`
	ObjectsFound int `json:"objects_found"`
	FalseBoxes   int `json:"false_boxes"`
}

// CountObjects matches one photo's detections to its boxes, as average precision does.
func CountObjects(category string, p learn.Photo, result engine.Result) ObjectCounts {
	if !slices.ContainsFunc(p.Boxes, func(b learn.Box) bool { return b.Category == category }) {
		return ObjectCounts{}
	}
	predictions, objects := boxPredictions(category, []learn.Photo{p}, []engine.Result{{Candidates: result.Detections}})
	counts := ObjectCounts{Boxed: 1, Objects: objects}
	for _, each := range predictions {
		counts.ObjectsFound += count(each.right)
		counts.FalseBoxes += count(!each.right)
	}
	return counts
}

// Mistakes is the number of missed objects and false boxes.
func (c ObjectCounts) Mistakes() int { return c.Objects - c.ObjectsFound + c.FalseBoxes }

func (c *ObjectCounts) add(other ObjectCounts) {
	c.Boxed += other.Boxed
	c.Objects += other.Objects
	c.ObjectsFound += other.ObjectsFound
	c.FalseBoxes += other.FalseBoxes
}
