package capture_test

import (
	"crypto/md5"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"seelatch/capture"
)

// digestCamera checks answers by the formulas of RFC 7616, and takes a new nonce after three stills.
type digestCamera struct {
	t         *testing.T
	algorithm string

	mu           sync.Mutex
	stills, seen int
	used         map[string]bool
}

func (c *digestCamera) hash(parts ...string) string {
	if c.algorithm == "SHA-256" {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, ":"))))
	}
	return fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(parts, ":"))))
}

func (c *digestCamera) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen++
	if _, _, basic := r.BasicAuth(); basic {
		c.t.Error("the password came in the clear")
	}
	got := map[string]string{}
	for _, field := range regexp.MustCompile(`(\w+)="?([^",]*)`).FindAllStringSubmatch(r.Header.Get("Authorization"), -1) {
		got[field[1]] = field[2]
	}
	nonce := fmt.Sprint("n", c.stills/3)
	want := c.hash(c.hash("user", "IP Camera", "secret/@#"), nonce, got["nc"], got["cnonce"], "auth", c.hash("GET", r.RequestURI))
	if got["response"] != want || c.used[nonce+got["nc"]] {
		w.Header().Add("WWW-Authenticate", `Basic realm="IP Camera"`)
		w.Header().Add("WWW-Authenticate", fmt.Sprintf(`Digest qop="auth", realm="IP Camera", nonce=%q, algorithm=%s`, nonce, c.algorithm))
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	c.used[nonce+got["nc"]] = true
	c.stills++
	_, _ = w.Write(jpegOf(40))
}

func TestDigestAuthentication(t *testing.T) {
	for _, algorithm := range []string{"MD5", "SHA-256"} {
		camera := &digestCamera{t: t, algorithm: algorithm, used: map[string]bool{}}
		server := httptest.NewServer(camera)
		as := func(user string) string {
			return strings.Replace(server.URL, "//", "//"+user, 1) + "/picture?channel=1"
		}
		source := opened(t, as("user:secret%2F%40%23@"), capture.Options{FPS: 100})
		for range 6 {
			capture.WantQuarters(t, decoded(t, next(t, source)), 40, 32, red)
		}
		for user, advice := range map[string]string{"user:not-secret@": "check the user and the password", "": "http://USER:PASSWORD@"} {
			_, err := capture.Open(t.Context(), as(user), capture.Options{})
			wantError(t, err, advice)
			if wantNoSecret(t, err); errors.Is(err, capture.ErrUnreachable) {
				t.Error("a refusal is retried, which locks the user out of many cameras")
			}
		}
		server.Close()
		if want := 6 + 2 + 2 + 1; camera.seen != want {
			t.Errorf("six stills, two nonces and two refusals took %d requests, want %d", camera.seen, want)
		}
	}
}

func TestThePasswordGoesToItsCameraAlone(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || strings.Contains(r.Referer(), "user:") {
			t.Errorf("another host got %v", r.Header)
		}
		w.Header().Set("WWW-Authenticate", `Digest realm="other", nonce="1"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer other.Close()
	_, err := capture.Open(t.Context(), served(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP), capture.Options{})
	wantError(t, err, "401")
}
