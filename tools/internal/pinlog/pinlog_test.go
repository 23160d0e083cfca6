package pinlog

import (
	"slices"
	"testing"
)

func TestSpans(t *testing.T) {
	const on = `{"type":"enter","frame":3}` + "\n" + `{"type":"pin","frame":5,"active":true}` + "\n"
	const off = `{"type":"leave","frame":8}` + "\n" + `{"type":"pin","frame":9,"active":false}` + "\n"
	if got, err := Spans([]byte(on + off)); err != nil || !slices.Equal(got, []Span{{5, 9}}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{on, on + "panic\n" + off} {
		if _, err := Spans([]byte(bad)); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
