package web

import (
	"net/http"
	"strings"

	"github.com/VictoriaMetrics/metrics"
)

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// series spells a name with its labels, which come as pairs of a key and a value.
func series(name string, pairs ...string) string {
	var labels []string
	for i := 0; i < len(pairs); i += 2 {
		labels = append(labels, pairs[i]+`="`+labelEscapes.Replace(pairs[i+1])+`"`)
	}
	if labels == nil {
		return "seelatch_" + name
	}
	return "seelatch_" + name + "{" + strings.Join(labels, ",") + "}"
}

// metrics are made from the status at each scrape, so that they cost nothing in between.
func (s *Server) metrics(w http.ResponseWriter, r *http.Request) {
	status, ok := s.ask(w, r)
	if !ok {
		return
	}
	set := metrics.NewSet()
	gauge := func(value float64, name string, pairs ...string) {
		set.GetOrCreateGauge(series(name, pairs...), nil).Set(value)
	}
	counter := func(value int64, name string, pairs ...string) {
		set.GetOrCreateCounter(series(name, pairs...)).Set(uint64(value))
	}
	pack := ""
	if status.Pack != nil {
		pack = status.Pack.ID
	}
	gauge(1, "info", "version", status.Version, "pack", pack)
	gauge(oneIf(status.Camera.State == "ok"), "camera_up")
	gauge(oneIf(status.Camera.Unfamiliar), "scene_unfamiliar")
	gauge(status.Camera.FrameAge, "frame_age_seconds")
	gauge(float64(len(status.Warnings)), "warnings")
	gauge(oneIf(status.Armed), "armed")
	gauge(oneIf(status.MQTT == "connected"), "mqtt_connected")
	counter(status.Camera.Frames, "frames_total")
	for _, p := range status.Pins {
		gauge(oneIf(p.Active), "pin_active", "pin", p.Pin)
	}
	for _, c := range status.Counts {
		switch {
		case c.Line != "":
			counter(c.Total, "crossings_total", "category", c.Category, "line", c.Line, "direction", c.Direction)
		case c.Zone != "":
			gauge(float64(c.Now), "zone_objects", "category", c.Category, "zone", c.Zone)
			counter(c.Total, "zone_arrivals_total", "category", c.Category, "zone", c.Zone)
		default:
			gauge(float64(c.Now), "objects", "category", c.Category)
			counter(c.Total, "arrivals_total", "category", c.Category)
		}
	}
	for _, c := range status.Checks {
		counter(c.Passed, "checks_total", "check", c.Name, "result", "pass")
		counter(c.Failed, "checks_total", "check", c.Name, "result", "fail")
	}
	counter(status.Dropped.Output, "dropped_total", "outlet", "output")
	counter(status.Dropped.Snapshots, "dropped_total", "outlet", "snapshots")
	counter(status.Dropped.MQTT, "dropped_total", "outlet", "mqtt")
	counter(status.Dropped.Webhooks, "dropped_total", "outlet", "webhooks")
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	metrics.ExposeMetadata(true)
	set.WritePrometheus(w)
	metrics.WriteProcMetrics(w)
}

func oneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
