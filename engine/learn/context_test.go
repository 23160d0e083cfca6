package learn

import (
	"slices"
	"testing"
)

func TestARareCategoryKeepsItsPhotosWhenThereAreTooMany(t *testing.T) {
	examples := slices.Repeat([]example{{labels: []int{0}}}, 100)
	examples[50].labels, examples[99].labels = []int{1}, []int{1}
	if got, want := fairShare(examples, 6), []int{0, 1, 2, 3, 50, 99}; !slices.Equal(got, want) {
		t.Errorf("picked %v, want %v", got, want)
	}
}
