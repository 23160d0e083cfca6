package calibrate

import (
	"math"

	"seelatch/engine/internal/fit"
	"seelatch/engine/internal/pipeline"
	"seelatch/engine/learn/internal/samples"
	"seelatch/internal/model"
	"seelatch/internal/params"
)

// BestBoxes returns the held-out log odds of a category's best box, in the photos that show it and in the others.
func BestBoxes(set samples.Set, evidence []pipeline.Evidence, category int, inBox *model.Calibration) (shown, others []float64) {
	for i := range set.Photos {
		best := math.Inf(-1)
		for _, candidate := range evidence[i].Candidates {
			if candidate.Category == category {
				best = max(best, inBox.LogOdds(candidate.Terms))
			}
		}
		if set.Photos[i].Shows(category) {
			shown = append(shown, best)
		} else {
			others = append(others, best)
		}
	}
	return shown, others
}

// chooseThreshold minimises the share of misses plus the weighted share of false alarms. Each photo's
// score is blurred, so that where the two kinds lie apart the threshold falls in the middle of the gap.
func chooseThreshold(p *params.Calibration, shown, others []float64) float32 {
	if len(others) == 0 {
		return 0.5
	}
	best, lowest := 0.0, math.Inf(1)
	for logOdds := -2.2; logOdds <= 3; logOdds += 0.05 {
		var cost float64
		for _, s := range shown {
			cost += fit.Sigmoid((logOdds-s)/p.Blur) / float64(len(shown))
		}
		for _, s := range others {
			cost += p.AlarmCost * fit.Sigmoid((s-logOdds)/p.Blur) / float64(len(others))
		}
		if cost < lowest {
			best, lowest = logOdds, cost
		}
	}
	return float32(math.Round(fit.Sigmoid(best)*100) / 100)
}
