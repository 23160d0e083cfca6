package rule

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"seelatch/device/internal/pin"
	"seelatch/device/internal/track"
)

// visit is a confirmed object, in view from one second up to another.
type visit struct {
	category string
	from, to int
}

// onTimes runs rules on one pin, a step a second, and spells when it was on: "1-5 15-20".
func onTimes(rules []Rule, visits []visit, reloading bool) string {
	engine := New([]pin.Output{{Name: "GPIO17"}}, func(*Rule) int64 { return 0 })
	for i := range rules {
		rules[i].Pin, rules[i].Count = "GPIO17", max(1-min(1, rules[i].Below), rules[i].Count)
	}
	var got strings.Builder
	for second := range 50 {
		if reloading || second == 0 {
			engine.Configure(rules)
		}
		view := View{Sight: Fresh, Steady: second >= 2, Armed: true}
		for i, v := range visits {
			if v.from <= second && second < v.to {
				view.Objects = append(view.Objects, &track.Track{ID: i + 1, Category: v.category})
			}
		}
		for _, change := range engine.Step(time.Unix(int64(second), 0), view) {
			fmt.Fprintf(&got, map[bool]string{true: " %d", false: "-%d"}[change.Active], second)
		}
	}
	return strings.TrimSpace(got.String())
}

func TestRules(t *testing.T) {
	const s = time.Second
	cat, dog := []string{"cat"}, []string{"dog"}
	for name, c := range map[string]struct {
		rules  []Rule
		visits []visit
		want   string
	}{
		"a hold waits out its cooldown": {
			[]Rule{{When: cat, Cooldown: 10 * s}}, []visit{{"cat", 1, 5}, {"cat", 8, 20}}, "1-5 15-20",
		},
		"a hold that was cut needs a new arrival": {
			[]Rule{{When: cat, MaxOn: 3 * s}}, []visit{{"cat", 1, 40}, {"cat", 20, 40}}, "1-4 20-23",
		},
		"or repeats if told to": {
			[]Rule{{When: cat, MaxOn: 3 * s, Cooldown: 5 * s, Repeat: true}}, []visit{{"cat", 1, 18}}, "1-4 9-12 17-18",
		},
		"a pulse outlasts its object, once for each": {
			[]Rule{{When: cat, Pulse: 4 * s}}, []visit{{"cat", 1, 2}, {"cat", 10, 40}}, "1-5 10-14",
		},
		"a count needs that many at once": {
			[]Rule{{When: []string{"cat", "dog"}, Count: 2}}, []visit{{"cat", 1, 10}, {"dog", 5, 20}}, "5-10",
		},
		"a hold resumes after a veto": {
			[]Rule{{When: cat, Unless: dog}}, []visit{{"cat", 1, 20}, {"dog", 5, 10}}, "1-5 10-20",
		},
		"rules hand a pin over without a gap": {
			[]Rule{{When: cat}, {When: dog}}, []visit{{"cat", 1, 5}, {"dog", 5, 9}}, "1-9",
		},
		"an absence waits for steady frames": {
			[]Rule{{When: cat, Below: 1}}, []visit{{"cat", 10, 20}, {"cat", 30, 50}}, "2-10 20-30",
		},
		"and gets one pulse, once it has lasted": {
			[]Rule{{When: cat, Below: 1, For: 10 * s, Pulse: s}}, []visit{{"cat", 0, 5}, {"cat", 14, 20}}, "30-31",
		},
		"or one stretch of its maximum": {
			[]Rule{{When: cat, Below: 1, MaxOn: 3 * s}}, []visit{{"cat", 20, 25}}, "2-5 25-28",
		},
		"a range has two ends": {
			[]Rule{{When: cat, Count: 1, Below: 2}}, []visit{{"cat", 5, 20}, {"cat", 10, 15}}, "5-10 15-20",
		},
		"a short visit does not last for long enough": {
			[]Rule{{When: cat, For: 3 * s}}, []visit{{"cat", 1, 4}, {"cat", 10, 20}}, "13-20",
		},
		"several delayed pulses wait at once": {
			[]Rule{{When: cat, Pulse: s, Delay: 10 * s}}, []visit{{"cat", 1, 2}, {"cat", 4, 30}, {"cat", 7, 8}}, "11-12 14-15 17-18",
		},
		"a veto drops those that wait": {
			[]Rule{{When: cat, Unless: dog, Pulse: s, Delay: 10 * s}}, []visit{{"cat", 1, 30}, {"dog", 5, 6}, {"cat", 7, 8}}, "17-18",
		},
		"a delayed pulse repeats after its cooldown": {
			[]Rule{{When: cat, Pulse: s, Delay: 2 * s, Cooldown: 5 * s, Repeat: true}}, []visit{{"cat", 1, 15}}, "3-4 11-12",
		},
		"the light stays on, and a return renews it": {
			[]Rule{{When: cat, Hold: 10 * s}}, []visit{{"cat", 1, 3}, {"cat", 8, 9}, {"cat", 30, 31}}, "1-19 30-41",
		},
		"a veto or max_on puts it out for good": {
			[]Rule{{When: cat, Unless: dog, Hold: 10 * s, MaxOn: 6 * s}}, []visit{{"cat", 1, 3}, {"dog", 5, 6}, {"cat", 30, 31}}, "1-5 30-36",
		},
		"a shared pin obeys the strictest limits": {
			[]Rule{{When: cat, MaxOn: 6 * s}, {When: dog, Cooldown: 10 * s}}, []visit{{"cat", 1, 5}, {"dog", 4, 9}, {"cat", 12, 20}}, "1-7 17-20",
		},
	} {
		for _, reloading := range []bool{false, true} {
			if got := onTimes(c.rules, c.visits, reloading); got != c.want {
				t.Errorf("%s (reloading: %v): on for %s, want %s", name, reloading, got, c.want)
			}
		}
	}
}

func TestANewRuleDoesNotHoldAPinForAnotherOnesObject(t *testing.T) {
	engine := New([]pin.Output{{Name: "GPIO17"}}, nil)
	view := View{Sight: Fresh, Armed: true, Objects: []*track.Track{{ID: 1, Category: "cat"}}}
	engine.Configure([]Rule{{Name: "rule 1", When: []string{"cat"}, Count: 1, Pin: "GPIO17"}})
	engine.Step(time.Unix(1, 0), view)
	engine.Configure([]Rule{
		{Name: "rule 1", When: []string{"dog"}, Count: 1, Pin: "GPIO17", Hold: time.Hour},
		{Name: "rule 2", When: []string{"fox"}, Below: 1, Pin: "GPIO17", For: time.Hour},
	})
	if switches := engine.Step(time.Unix(2, 0), view); len(switches) != 1 || switches[0].Active {
		t.Errorf("got %v", switches)
	}
}

func TestHoursRunOverMidnight(t *testing.T) {
	hours := Hours{{22 * 60, 6 * 60}, {12 * 60, 12*60 + 30}}
	for clock, want := range map[string]bool{"21:59": false, "22:00": true, "00:00": true, "05:59": true, "06:00": false, "12:29": true, "12:30": false} {
		if now, err := time.Parse("15:04", clock); err != nil || hours.include(now) != want {
			t.Errorf("%s is not %v", clock, want)
		}
	}
}
