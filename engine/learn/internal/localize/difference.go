package localize

import (
	"context"

	"seelatch/engine/internal/propose"
	"seelatch/engine/learn/internal/job"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/params"
)

// Changes returns what each photo has that the background photos lack, or nil where no background matches it.
func Changes(ctx context.Context, j *job.Job, p *params.Difference, set samples.Set) (changes [][]propose.Proposal, fixedCamera bool, err error) {
	empty := set.Backgrounds()
	var backgrounds []*propose.Thumbnail
	for _, i := range samples.Some(empty, p.Backgrounds) {
		backgrounds = append(backgrounds, propose.NewThumbnail(set.Photos[i].Picture))
	}
	changes = make([][]propose.Proposal, len(set.Photos))
	err = j.Each(ctx, "Comparing with the background", len(set.Photos), func(_, i int) {
		if photo := &set.Photos[i]; len(photo.Labels) > 0 && len(backgrounds) > 0 {
			changes[i] = propose.Difference(propose.NewThumbnail(photo.Picture), backgrounds)
		}
	})
	matched, labelled := 0, len(set.Photos)-len(empty)
	for _, change := range changes {
		matched += min(len(change), 1)
	}
	if 3*matched < labelled {
		clear(changes) // a few photos may match by chance, such as dark or plain ones
	}
	return changes, 3*matched > 2*labelled, err
}

// Difference finds a category among the Changes, if most of its photos have some.
type Difference struct{ Ranker *Relevance }

// Localize implements Method.
func (d Difference) Localize(ctx context.Context, in *Input, category int) (*Result, error) {
	result, err := d.Ranker.Localize(ctx, in, category)
	if err != nil {
		return nil, err
	}
	changed := 0
	for _, o := range result.Objects {
		changed += min(len(d.Ranker.Changes[o.Photo]), 1)
	}
	if 2*changed <= len(result.Objects) {
		return nil, nil
	}
	return &Result{FromDifference, result.Objects}, nil
}
