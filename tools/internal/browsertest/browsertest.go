//go:build integration

// Package browsertest drives headless Chromium, for the tests of the desktop tool's pages.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Browser can reach only files and the loopback address.
type Browser struct{ ctx context.Context }

// Start runs Chromium until the test ends.
func Start(t *testing.T) Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	limited, stop := context.WithTimeout(context.Background(), 8*time.Minute)
	allocator, free := chromedp.NewExecAllocator(limited, options...)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(func() { quit(); free(); stop() })
	Tab{t, ctx}.Do(chromedp.Navigate("about:blank"))
	return Browser{ctx}
}

// Tab is one page. Its methods end the test if the browser fails.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open shows an address in a new tab, of a small laptop's size, until the test ends.
func (b Browser) Open(t *testing.T, address string) Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	t.Cleanup(closeTab)
	tab := Tab{t, ctx}
	tab.Do(chromedp.EmulateViewport(1280, 680), chromedp.Navigate(address))
	return tab
}

func (t Tab) must(err error) {
	t.t.Helper()
	if err != nil {
		t.t.Fatal(err)
	}
}

// Do runs steps.
func (t Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	t.t.Helper()
	t.must(chromedp.Do(t.ctx, steps...))
}

// Activate brings the tab to the front.
func (t Tab) Activate() {
	t.t.Helper()
	_, err := chromedp.Call(t.ctx, page.BringToFront, cdp.Empty{})
	t.must(err)
}

// Eval returns the value of a script, once that has resolved.
func Eval[T any](t Tab, script string) T {
	t.t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	t.must(err)
	return value
}

// See waits until the text of the elements that are in view matches a pattern.
func (t Tab) See(selector, pattern string) {
	t.t.Helper()
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => {
		const r = e.getBoundingClientRect();
		return e.checkVisibility() && r.top >= 0 && r.bottom <= innerHeight;
	}).map((e) => e.innerText ?? e.alt).join("|")`, selector)
	wanted, deadline := regexp.MustCompile(pattern), time.Now().Add(time.Minute)
	for !wanted.MatchString(Eval[string](t, script)) {
		if time.Now().After(deadline) {
			t.t.Fatalf("%s is %q, want %s, in:\n%s", selector, Eval[string](t, script), pattern, Eval[string](t, "document.body.innerText"))
		}
		time.Sleep(30 * time.Millisecond)
	}
}

// Point is a place on the screen.
type Point struct{ X, Y float64 }

// At returns a place in an element, given in fractions of it.
func (t Tab) At(selector string, x, y float64) Point {
	t.t.Helper()
	return Eval[Point](t, fmt.Sprintf(`{ const r = document.querySelector(%q).getBoundingClientRect();
		({X: r.left + %v * r.width, Y: r.top + %v * r.height}) }`, selector, x, y))
}

// Click clicks the middle of an element.
func (t Tab) Click(selector string) {
	t.t.Helper()
	t.ClickAgain(selector, 1)
}

// ClickAgain gives the nth click of a double or triple click.
func (t Tab) ClickAgain(selector string, nth int) {
	t.t.Helper()
	at := t.At(selector, 0.5, 0.5)
	t.Do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(nth)))
}

// Drag presses the mouse's button at one place and lets it go at another.
func (t Tab) Drag(from, to Point) {
	t.t.Helper()
	t.Do(chromedp.MouseEvent("mousePressed", from.X, from.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", to.X, to.Y, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", to.X, to.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// Enter sends one event of that key: "keyDown", which repeats while it is held, or "keyUp".
func (t Tab) Enter(kind input.DispatchKeyEventType) {
	t.t.Helper()
	_, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: "Enter", Code: "Enter", Text: "\r"})
	t.must(err)
}

// Screenshot saves what is in view in the folder $SCREENSHOTS, if that is set.
func (t Tab) Screenshot(name string) {
	t.t.Helper()
	dir := os.Getenv("SCREENSHOTS")
	if dir == "" {
		return
	}
	picture, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
	t.must(err)
	t.must(os.MkdirAll(dir, 0o750))
	t.must(os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
}
