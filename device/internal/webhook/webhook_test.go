package webhook

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type answering func(*http.Request) (*http.Response, error)

func (a answering) RoundTrip(r *http.Request) (*http.Response, error) { return a(r) }

func TestRetries(t *testing.T) {
	const hangs, refuses = 0, 1
	for name, c := range map[string]struct {
		answers []int
		seconds []time.Duration // at which each attempt starts
		fails   bool
	}{
		"at once":      {[]int{204}, []time.Duration{0}, false},
		"in the end":   {[]int{refuses, 503, 429, 200}, []time.Duration{0, 1, 3, 7}, false},
		"never":        {[]int{hangs, hangs, hangs, hangs}, []time.Duration{0, 6, 13, 22}, true},
		"a wrong path": {[]int{404}, []time.Duration{0}, true},
		"a redirect":   {[]int{302}, []time.Duration{0}, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var seconds []time.Duration
			client, began := NewClient(), time.Now()
			client.Transport = answering(func(r *http.Request) (*http.Response, error) {
				answer := c.answers[len(seconds)]
				seconds = append(seconds, time.Since(began)/time.Second)
				if body, _ := io.ReadAll(r.Body); string(body) != "{}" {
					t.Errorf("%s: the body is %q", name, body)
				}
				if answer == hangs {
					<-r.Context().Done()
				}
				if answer <= refuses {
					return nil, errors.New("no answer")
				}
				return &http.Response{StatusCode: answer, Body: http.NoBody, Header: http.Header{"Location": {"/moved"}}}, nil
			})
			err := Post(t.Context(), client, "http://me:secret@localhost/secret", []byte("{}"))
			if !slices.Equal(seconds, c.seconds) || (err != nil) != c.fails || err != nil && strings.Contains(err.Error(), "secret") {
				t.Errorf("%s: attempts at %d s, and %v", name, seconds, err)
			}
		})
	}
}
