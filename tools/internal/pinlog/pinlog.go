// Package pinlog reads from the daemon's output when its one pin was on.
package pinlog

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Span is a run of frames.
type Span struct{ From, To int }

// Spans returns the frames at which the pin went on and off again. A pin that was left on is an error.
func Spans(jsonLines []byte) ([]Span, error) {
	var spans []Span
	on := false
	for line := range bytes.Lines(jsonLines) {
		var event struct {
			Type   string
			Frame  int
			Active bool
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("the daemon printed %q: %w", line, err)
		}
		if event.Type != "pin" || event.Active == on {
			continue
		}
		on = event.Active
		if on {
			spans = append(spans, Span{From: event.Frame})
		} else {
			spans[len(spans)-1].To = event.Frame
		}
	}
	if on {
		return nil, fmt.Errorf("the pin went on at frame %d and was left on", spans[len(spans)-1].From)
	}
	return spans, nil
}
