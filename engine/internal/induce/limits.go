package induce

import (
	"fmt"
	"strconv"
	"strings"
)

// Limits bound a search. They count work and not seconds, so that the same photos always give the same parts.
type Limits struct {
	Levels   int
	Parts    int // kept on each level
	Clusters int // measured for each word or part, on each level
	Pairs    int // clustered for each word or part, on each level
}

// DefaultLimits take a few seconds for a few hundred photos.
var DefaultLimits = Limits{Levels: 8, Parts: 256, Clusters: 32, Pairs: 200_000}

// Cuts says on which levels each limit left something out.
type Cuts struct{ Levels, Parts, Clusters, Pairs []int }

// Describe lists the limits that were met, or is empty.
func (c *Cuts) Describe(limits Limits) string {
	var met []string
	add := func(levels []int, limit int, what string) {
		names := make([]string, len(levels))
		for i, level := range levels {
			names[i] = strconv.Itoa(level)
		}
		if len(levels) > 0 {
			met = append(met, fmt.Sprintf("%d %s (at level %s)", limit, what, strings.Join(names, ", ")))
		}
	}
	add(c.Pairs, limits.Pairs, "offsets a child")
	add(c.Clusters, limits.Clusters, "clusters a child")
	add(c.Parts, limits.Parts, "parts a level")
	add(c.Levels, limits.Levels, "levels")
	return strings.Join(met, " and ")
}
