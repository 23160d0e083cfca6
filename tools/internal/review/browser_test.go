//go:build integration

package review

import (
	"fmt"
	"image"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"seelatch/engine/learn"
	"seelatch/internal/scene"
	"seelatch/tools/internal/browsertest"
	"seelatch/tools/internal/photo"
)

const (
	gear, nut = "gear", `nut & <b>`
	gears     = 18
)

var guess = image.Rect(40, 30, 120, 90) // in photos of 200x150

// fixture is a review of gear/0.jpg and so on, in that order, and then of nut/0.jpg.
type fixture struct {
	browsertest.Tab
	t       *testing.T
	browser browsertest.Browser
	dir     string
	review  *Review
	server  *httptest.Server
}

// begin opens the page. Training found the given boxes in the first photo, which is also in the folder of each of their categories.
func begin(t *testing.T, browser browsertest.Browser, first ...learn.Box) fixture {
	t.Helper()
	f := fixture{t: t, browser: browser, dir: t.TempDir()}
	belt := scene.New(200, 150, 1)
	write := func(name string, frame image.Image) {
		if err := photo.WriteJPEG(filepath.Join(f.dir, name), frame); err != nil {
			t.Fatal(err)
		}
	}
	for i := range gears {
		frame, _ := belt.Photo(scene.Gear)
		write(fmt.Sprintf("%s/%d.jpg", gear, i), frame)
		if i == 0 && slices.ContainsFunc(first, func(b learn.Box) bool { return b.Category == nut }) {
			write(nut+"/copy.jpg", frame)
		}
	}
	frame, _ := belt.Photo(scene.Nut)
	write(nut+"/0.jpg", frame)
	photos := read(t, f.dir)
	var summary learn.Summary
	for _, p := range photos {
		summary.Trials = append(summary.Trials, learn.Trial{Taught: []learn.Box{{Category: p.Labels[0], Rect: guess}}})
	}
	if first != nil {
		summary.Trials[0].Taught = first
	}
	f.review = New(f.dir, photos, summary)
	f.server = httptest.NewServer(f.review.Handler("token"))
	t.Cleanup(f.server.Close)
	return f.inNewTab()
}

func (f fixture) inNewTab() fixture {
	f.t.Helper()
	f.Tab = f.browser.Open(f.t, f.server.URL+"/#token")
	f.onPhoto(1, 0)
	return f
}

func (f fixture) onPhoto(n, saved int) {
	f.t.Helper()
	f.See("#progress", fmt.Sprintf("^Photo %d of %d · %d saved$", n, gears+1, saved))
}

func (f fixture) press(keys string) {
	f.t.Helper()
	f.Do(chromedp.KeyEvent(keys))
}

func (f fixture) pixel(x, y float64) browsertest.Point { return f.At("#photo", x/200, y/150) }

// teaches checks what training now reads for a photo.
func (f fixture) teaches(index int, want string) {
	f.t.Helper()
	p := read(f.t, f.dir)[index]
	got := strings.Join(p.Labels, "+") + ":"
	for _, b := range p.Boxes {
		got += fmt.Sprint(" ", b.Category, b.Rect)
	}
	if p.Incomplete {
		got += " and others"
	}
	if got != want {
		f.t.Errorf("%s teaches %q, want %q", p.Name, got, want)
	}
}

func TestBrowserReview(t *testing.T) {
	browser := browsertest.Start(t)
	inner := image.Rect(60, 40, 90, 70)
	var crowd []learn.Box
	for i := range 60 {
		crowd = append(crowd, learn.Box{Category: gear, Rect: image.Rect(0, 0, 12, 16).Add(image.Pt(4+i%12*16, 4+i/12*28))})
	}
	for _, c := range []struct {
		name  string
		first []learn.Box
		test  func(fixture)
	}{
		{"a reload keeps the place", nil, reload},
		{"one press saves one photo", nil, onePress},
		{"Enter accepts after Skip", nil, enterAfterSkip},
		{"changes are not dropped unasked", nil, unsavedChanges},
		{"a press just after an answer counts", nil, pressAfterAnswer},
		{"a removed category stays removed", []learn.Box{{Category: gear, Rect: guess}, {Category: nut, Rect: inner}}, removedCategory},
		{"a stale tab is told", nil, staleTab},
		{"a slip changes nothing", nil, slip},
		{"a box inside another can be chosen", []learn.Box{{Category: gear, Rect: guess}, {Category: gear, Rect: inner}}, innerBox},
		{"a photo shows something else", []learn.Box{}, somethingElse},
		{"a crowd has others", crowd, others},
		{"faults are in view", nil, faults},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(begin(t, browser, c.first...)) })
	}
}

func reload(f fixture) {
	for n := 1; n <= 16; n++ {
		f.press(kb.Enter)
		f.onPhoto(n+1, n)
	}
	f.Do(chromedp.Reload())
	f.onPhoto(17, 16)
	f.Click("#skip")
	f.onPhoto(18, 16)
	f.Do(chromedp.Reload())
	f.onPhoto(18, 16)
	f.Tab = f.browser.Open(f.t, f.server.URL+"/#token")
	f.onPhoto(17, 16)
}

// Each repeat comes after the next photo is in view, and Skip then shows that it saved nothing.
func onePress(f fixture) {
	f.Click("#accept")
	f.onPhoto(2, 1)
	f.ClickAgain("#accept", 2)
	f.Click("#skip")
	f.onPhoto(3, 1)
	f.Enter("keyDown")
	f.onPhoto(4, 2)
	for range 6 {
		f.Enter("keyDown")
	}
	f.Enter("keyUp")
	f.Click("#skip")
	f.onPhoto(5, 2)
}

func enterAfterSkip(f fixture) {
	f.Click("#skip")
	f.onPhoto(2, 0)
	f.press(kb.ArrowRight + kb.Enter)
	f.onPhoto(3, 1)
	f.teaches(1, "gear: gear(43,30)-(123,90)")
	f.Click("#skip")
	f.onPhoto(4, 1)
	f.press(kb.Enter)
	f.onPhoto(5, 2)
}

func unsavedChanges(f fixture) {
	f.Click("#accept")
	f.onPhoto(2, 1)
	f.Click("#back")
	f.See("#caption", "0.jpg · gear: 1 · saved$")
	f.press(kb.ArrowDown)
	f.See("#caption", "changed, not saved$")
	f.Click("#skip")
	f.See("#unsaved", "not saved")
	f.Screenshot("review-unsaved")
	f.Click(`#unsaved [value=""]`)
	f.See("#caption", "0.jpg .* changed, not saved$")
	f.See("#unsaved", "^$")
	f.Click("#skip")
	f.Click(`#unsaved [value="discard"]`)
	f.onPhoto(2, 1)
	f.teaches(0, "gear: gear(40,30)-(120,90)")
	f.Drag(f.pixel(10, 100), f.pixel(60, 140))
	f.Click("#done")
	f.Click(`#unsaved [value="save"]`)
	f.See("#note", "Close this page")
	<-f.review.Done()
	f.teaches(1, "gear: gear(10,100)-(60,140)")
}

// A dialog leaves the screen before its close event comes. Skip is pressed between the two.
func pressAfterAnswer(f fixture) {
	f.press(kb.ArrowDown)
	f.Click("#skip")
	browsertest.Eval[bool](f.Tab, `window.pressed = new Promise((resolve) => addEventListener("close", () => {
		document.querySelector("#skip").click();
		resolve(true);
	}, {capture: true, once: true})); true`)
	f.Click(`#unsaved [value=""]`)
	browsertest.Eval[bool](f.Tab, "pressed")
	f.See("#unsaved", "not saved")
	f.Click(`#unsaved [value="discard"]`)
	f.onPhoto(2, 0)

	// Escape keeps the changes, whatever the last answer was.
	f.press(kb.ArrowDown)
	f.Click("#skip")
	f.press(kb.Escape)
	f.See("#unsaved", "^$")
	f.Click("#accept")
	f.onPhoto(3, 1)
	f.teaches(1, "gear: gear(40,33)-(120,93)")
}

func removedCategory(f fixture) {
	f.Screenshot("review-two")
	f.press("n")
	f.See(".chosen span", "^"+nut+"$")
	f.Click("#remove")
	f.See("#caption", "gear: 1, "+nut+": none")
	f.press(kb.Enter)
	f.onPhoto(2, 1)
	f.Click("#back")
	f.onPhoto(1, 1)
	f.See(".box span", "^gear$")
	f.teaches(0, "gear: gear(40,30)-(120,90)")
}

func staleTab(f fixture) {
	other := f.inNewTab()
	other.press(kb.ArrowLeft + kb.Enter)
	other.onPhoto(2, 1)
	f.Activate()
	f.Click("#accept")
	f.See("#note", "another tab")
	f.onPhoto(1, 1)
	f.teaches(0, "gear: gear(37,30)-(117,90)")
	f.Click("#undo")
	f.Click("#accept")
	f.onPhoto(2, 1)
	f.teaches(0, "gear: gear(40,30)-(120,90)")
}

func slip(f fixture) {
	for _, at := range []browsertest.Point{f.pixel(10, 10), f.pixel(80, 60), f.At(`[data-edges="2 3"]`, 0.5, 0.5)} {
		f.Drag(at, browsertest.Point{X: at.X + 2, Y: at.Y + 2})
	}
	f.See("#undo:disabled", "Undo")
	f.Drag(f.pixel(80, 60), f.pixel(100, 100))
	f.See("#caption", "changed")
	f.Click("#undo")
	f.See("#caption", "certain$")
	f.press(kb.Enter)
	f.onPhoto(2, 1)
	f.teaches(0, "gear: gear(40,30)-(120,90)")
}

func innerBox(f fixture) {
	f.Drag(f.pixel(75, 55), f.pixel(75, 55))
	f.press(kb.Delete + kb.Enter)
	f.onPhoto(2, 1)
	f.teaches(0, "gear: gear(40,30)-(120,90)")
}

func somethingElse(f fixture) {
	f.See("#caption", "gear: none")
	f.Click("#accept")
	f.See("#note", "draw a box first")
	f.Click("#nothing")
	f.onPhoto(2, 1)
	f.teaches(0, ":")
	browsertest.Eval[bool](f.Tab, `document.querySelector("#category").focus(); true`)
	f.press(kb.ArrowDown + kb.Enter)
	f.onPhoto(3, 2)
	f.teaches(1, nut+": "+nut+"(40,30)-(120,90)")
	if left := New(f.dir, read(f.t, f.dir), learn.Summary{Trials: make([]learn.Trial, gears+1)}).Photos(); left != gears-1 {
		f.t.Errorf("%d photos would be offered again", left)
	}
}

func others(f fixture) {
	f.See("#caption", "gear: 60 ")
	f.Drag(f.pixel(5, 136), f.pixel(25, 148))
	f.See("#caption", "gear: 61 ")
	f.Screenshot("review-crowd")
	f.Click("#only")
	f.See("#caption", "gear: 1, and others")
	f.press(kb.Enter)
	f.onPhoto(2, 1)
	f.teaches(0, "gear: gear(5,136)-(25,148) and others")
	f.See("#caption", "gear: 1 · ")
	f.Click("#others")
	f.press(kb.Enter)
	f.onPhoto(3, 2)
	f.teaches(1, "gear: gear(40,30)-(120,90) and others")
	f.Do(chromedp.EmulateViewport(380, 720))
	f.Screenshot("review-phone")
	if browsertest.Eval[bool](f.Tab, "document.documentElement.scrollWidth > innerWidth") {
		f.t.Error("the page is wider than a phone")
	}
}

func faults(f fixture) {
	if err := os.Remove(filepath.Join(f.dir, gear, "1.jpg")); err != nil {
		f.t.Fatal(err)
	}
	f.Click("#skip")
	f.See("#note", "1.jpg has been moved or deleted")
	f.See("#caption, #photo, #accept:enabled", "^gear/1.jpg · cannot be shown$")
	f.Screenshot("review-moved")
	f.Click("#skip")
	f.onPhoto(3, 0)
	f.server.Close()
	f.See("#note", "has ended") // with no click
	f.Click("#accept")
	f.See("#note", "has ended")
	f.onPhoto(3, 0)
	f.Screenshot("review-ended")
}
