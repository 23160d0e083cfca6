package device

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"seelatch/engine"
)

func TestWebhooksFollowTheirRules(t *testing.T) {
	t.Parallel()
	var calls transcript
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails the test below
		fmt.Fprintf(&calls, "%s\n", body)
	}))
	defer server.Close()
	r := newRig(t)
	r.replay(300, func(frame int) []engine.Detection {
		return slices.Concat(during(frame, 10, 60, cat), during(frame, 100, 130, sighting("part", 0.9, 20+2*(frame-100), 50)),
			during(frame, 200, 230, cat), during(frame, 190, 250, sighting("prey", 0.9, 20, 20)))
	}, r.config(strings.ReplaceAll(holdOnCat+`name = "held"
webhook = URL
[[line]]
name = "gate"
points = [[0.5, 0], [0.5, 1]]
[[rule]]
name = "repeated"
when = "cat"
unless = "prey"
repeat = true
cooldown = "3s"
webhook = URL
[[rule]]
name = "crossed"
when = "part"
line = "gate"
webhook = URL`, "URL", "'"+server.URL+"'")))
	var got []string
	for _, e := range calls.events("rule") {
		got = append(got, fmt.Sprint(e.Rule, "@", e.Frame))
	}
	same(t, "calls", strings.Join(got, " "), "held@12 repeated@12 repeated@43 crossed@116 held@202")
	same(t, "the objects are sent", strings.Count(calls.String(), `"objects":[{"category":"cat","confidence":0.9,"box":[40,40,60,60]}]`), 4)
	same(t, "pin", r.out.switches("GPIO17"), "on@12 off@74 on@202 off@244")
	same(t, "pin events", len(r.out.events("pin")), 4)
}
