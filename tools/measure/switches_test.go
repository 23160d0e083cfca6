package main

import (
	"slices"
	"testing"

	"seelatch/tools/internal/pinlog"
)

func TestAPinMustFollowEveryVisit(t *testing.T) {
	visit := pinlog.Span{From: 100, To: 200}
	met := func(spans ...pinlog.Span) bool {
		return !slices.ContainsFunc(judge("", spans, []pinlog.Span{visit}), func(f figure) bool { return !f.met })
	}
	if !met(pinlog.Span{From: 125, To: 230}) {
		t.Error("a pin that is just in time is a miss")
	}
	for _, spans := range [][]pinlog.Span{
		{}, {visit, visit}, {{From: 126, To: 200}}, {{From: 0, To: 200}}, {{From: 100, To: 231}}, {{From: 100, To: 150}},
	} {
		if met(spans...) {
			t.Errorf("%v passes", spans)
		}
	}
}
