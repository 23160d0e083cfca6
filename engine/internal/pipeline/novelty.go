package pipeline

import (
	"math"
	"slices"

	"seelatch/engine/internal/simd"
	"seelatch/internal/model"
)

// novelty is how far a context lies outside the nearest of a model's scenes, in radii.
func novelty(m *model.Model, context []float32) float32 {
	radii := NoveltyDistance(m.Scene.Mean, context) / m.Scene.Radius
	for _, scene := range m.OtherScenes {
		radii = min(radii, NoveltyDistance(scene.Mean, context)/scene.Radius)
	}
	return max(radii-1, 0)
}

// NoveltyDistance is how far a context lies from a scene, which has the same 4×4 bags. Only the nearest
// cells count, so that a frame stays familiar when objects fill much of it.
func NoveltyDistance(scene, context []float32) float32 {
	const nearest = 6
	var squares [model.GridCells]float32
	dims := len(scene) / model.GridCells
	for cell := range squares {
		a, b := scene[cell*dims:][:dims], context[cell*dims:][:dims]
		squares[cell] = simd.Dot(a, a) + simd.Dot(b, b) - 2*simd.Dot(a, b)
	}
	slices.Sort(squares[:])
	var sum float32
	for _, square := range squares[:nearest] {
		sum += max(square, 0)
	}
	return float32(math.Sqrt(float64(sum / nearest)))
}
