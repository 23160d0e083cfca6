package classify

import (
	"slices"
	"testing"

	"seelatch/engine/learn/internal/samples"
)

func TestARareCategoryKeepsItsPhotosWhenThereAreTooMany(t *testing.T) {
	examples := slices.Repeat([]samples.Photo{{Labels: []int{0}}}, 100)
	examples[50].Labels, examples[99].Labels = []int{1}, []int{1}
	if got, want := fairShare(examples, 6), []int{0, 1, 2, 3, 50, 99}; !slices.Equal(got, want) {
		t.Errorf("picked %v, want %v", got, want)
	}
}
