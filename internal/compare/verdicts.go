package compare

import (
	"seelatch/engine/learn"
	"seelatch/internal/wire"
)

// Verdicts are a pack's own results, as a device keeps them beside it.
func Verdicts(summary learn.Summary) (verdicts []wire.Verdict) {
	for _, o := range summary.Categories {
		verdicts = append(verdicts, wire.Verdict{
			Category: o.Category, Verdict: o.Verdict, Photos: o.Photos, Found: o.Found, Others: o.Others, FalseAlarms: o.FalseAlarms,
		})
	}
	return verdicts
}
