package inspect

import (
	"testing"

	"seelatch/internal/geom"
	"seelatch/internal/model"
	"seelatch/internal/scene"
	"seelatch/modelpack"
)

func TestAParseIsDrawnWhereverTheHierarchyCounts(t *testing.T) {
	pack, err := modelpack.Load("../testdata/format1/accurate.pack")
	if err != nil {
		t.Fatal(err)
	}
	explainer, belt, parsed := newGridExplainer(model.Sealed(*pack).Open()), scene.New(192, 144, 9), 0
	for range 3 {
		frame, _ := belt.Photo(scene.Gear, scene.Nut, scene.Bracket)
		for _, c := range explainer.detect(frame).Candidates {
			trees := explainer.parses(c.Category, c.Box)
			parsed += len(trees)
			if len(trees) > 0 != (c.Terms[model.HierarchyScore] > 0) {
				t.Errorf("%d parses for the term %v", len(trees), c.Terms[model.HierarchyScore])
			}
			for _, tree := range trees {
				if len(tree.children) != 2 || tree.box.Intersect(geom.Whole) != tree.box {
					t.Errorf("the parse is %+v", tree)
				}
			}
		}
	}
	if parsed == 0 {
		t.Error("nothing was parsed")
	}
}
