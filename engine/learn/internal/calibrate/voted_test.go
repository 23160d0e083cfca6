package calibrate

import (
	"testing"

	"seelatch/engine/internal/pipeline"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/geom"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

func TestVotedKeepsWhatIsFoundAndWhatAppearsTogether(t *testing.T) {
	const categories = 14
	m := model.Model{Categories: make([]model.Category, categories), Search: params.Default().Search}
	frame := make([]model.Terms, categories)
	for c := range frame {
		frame[c][model.Context] = -float32(c) // so a category's rank is one more than its number
	}
	for _, c := range []struct {
		labels []int
		want   int
	}{{[]int{0}, 10}, {[]int{11}, 12}, {[]int{0, 1}, 5}, {[]int{0, 7}, 8}, {[]int{0, 1, 2, 3, 4, 5}, 7}} {
		photo, evidence := samples.Photo{}, pipeline.Evidence{Frame: frame}
		for _, label := range c.labels {
			photo.Add(samples.Annotation{Category: label, Box: geom.Whole})
			evidence.Candidates = append(evidence.Candidates, pipeline.Candidate{Category: label, Box: geom.Whole})
		}
		in := Input{Params: params.Default().Calibration, Set: samples.Set{Names: make([]string, categories), Photos: []samples.Photo{photo}}, Evidence: []pipeline.Evidence{evidence}}
		if got := Voted(&in, &m); got != c.want {
			t.Errorf("a photo of %v gives %d, want %d", c.labels, got, c.want)
		}
	}
}
