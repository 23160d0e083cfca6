package samples

import (
	"image"
	"slices"
	"testing"
)

func flat(grey byte, labels ...int) Photo {
	picture := image.NewYCbCr(image.Rect(0, 0, 32, 32), image.YCbCrSubsampleRatio420)
	for i := range picture.Y {
		picture.Y[i] = grey
	}
	return Photo{Picture: picture, Labels: labels}
}

func foldsOf(photos []Photo) (folds []int) {
	AssignFolds(photos)
	for _, p := range photos {
		folds = append(folds, p.Fold)
	}
	return folds
}

func TestABurstOfNearCopiesStaysInOneFold(t *testing.T) {
	var photos []Photo
	var want []int
	for burst, length := range []int{8, 4, 7, 5} {
		for i := range length {
			photos, want = append(photos, flat(byte(50*burst+i), 0)), append(want, burst)
		}
	}
	if got := foldsOf(photos); !slices.Equal(got, want) {
		t.Errorf("the folds are %v, want %v", got, want)
	}
}

func TestEachSetOfLabelsIsSplitByItselfAndLonePhotosTakeTurns(t *testing.T) {
	photos := []Photo{flat(0, 0), flat(9), flat(50, 0), flat(100, 0), flat(9, 1), flat(150, 0)}
	if got, want := foldsOf(photos), []int{0, 1, 1, 2, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("the folds are %v, want %v", got, want)
	}
}
