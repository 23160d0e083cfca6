package propose

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"seelatch/internal/geom"
	"seelatch/internal/scene"
)

var size = image.Pt(320, 240)

func holds(proposals []Proposal, thing scene.Box) bool {
	return slices.ContainsFunc(proposals, func(p Proposal) bool { return p.Box.IoU(geom.FromRect(thing.Rect, size)) > 0.5 })
}

func TestBothKindsOfProposalFindAPartOnTheBelt(t *testing.T) {
	const photos = 10
	belt := scene.New(size.X, size.Y, 1)
	var backgrounds []*Thumbnail
	for range 8 {
		backgrounds = append(backgrounds, NewThumbnail(belt.Background()))
	}
	var byDifference, byLooks int
	for i := range photos {
		frame, boxes := belt.Photo(scene.Gear)
		if holds(Difference(NewThumbnail(frame), backgrounds), boxes[0]) {
			byDifference++
		}
		if holds(Objects(NewThumbnail(frame), 3, rand.New(rand.NewPCG(1, uint64(i)))), boxes[0]) {
			byLooks++
		}
	}
	if min(byDifference, byLooks) < photos-1 {
		t.Errorf("of %d parts, difference found %d and looks found %d", photos, byDifference, byLooks)
	}
}

func TestNeitherExposureNorAnotherSceneIsADifference(t *testing.T) {
	frame := scene.New(size.X, size.Y, 1).Background()
	backgrounds := []*Thumbnail{NewThumbnail(frame)}
	for i, v := range frame.Y {
		frame.Y[i] = byte(int(v) * 3 / 4)
	}
	if got := Difference(NewThumbnail(frame), backgrounds); got != nil {
		t.Errorf("a darker copy gives %v", got)
	}
	for i := range frame.Y {
		frame.Y[i] = byte(i % size.X * 3)
	}
	if got := Difference(NewThumbnail(frame), backgrounds); got != nil {
		t.Errorf("another scene gives %v", got)
	}
}
