//go:build integration

// Package webtest drives the daemon's page in headless Chromium and Firefox, as a user would.
package webtest

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// patience is far longer than anything should take, so that a loaded machine fails no test.
const patience = 5 * time.Minute

// Point is a place on the screen.
type Point struct{ X, Y float64 }

// Phase is a part of a gesture.
type Phase int

// The phases.
const (
	Down Phase = iota
	Move
	Up
)

// driver is what differs between browsers.
type driver interface {
	navigate(address string) error
	// eval returns the value of a script, which must be a string.
	eval(script string) (string, error)
	point(Phase, Point) error
	space(Phase) error
	typeText(text string) error
	resize(size image.Point, dark bool) error
	screenshot() ([]byte, error)
}

// Tab is one page, in a browser that can reach only the loopback address. Its methods end the test if they fail.
type Tab struct {
	t       *testing.T
	browser string
	driver  driver
}

// Phone is the size that a tab has: the smallest phone's, with the browser's bars showing.
var Phone = image.Pt(375, 553)

func (b Tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Visit loads a page, and notes its faults from then on.
func (b Tab) Visit(address string) {
	b.t.Helper()
	b.must(b.driver.navigate("about:blank"))
	b.must(b.driver.navigate(address))
	b.Eval(`(window.faults = [], ["error", "unhandledrejection", "securitypolicyviolation"].forEach((kind) =>
		addEventListener(kind, (e) => faults.push(String(e.message ?? e.reason ?? e.blockedURI)))))`)
}

// Eval returns the value of an expression as a string.
func (b Tab) Eval(format string, values ...any) string {
	b.t.Helper()
	text, err := b.driver.eval("String(" + fmt.Sprintf(format, values...) + ")")
	b.must(err)
	return text
}

// Text is that of the visible elements, or the value of fields, with a bar between them.
func (b Tab) Text(selector string) string {
	b.t.Helper()
	return b.Eval(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.value || e.innerText).join("|")`, selector)
}

// See waits for Text to match.
func (b Tab) See(selector, pattern string) {
	b.t.Helper()
	b.await(selector+" to be "+pattern, func() bool { return regexp.MustCompile(pattern).MatchString(b.Text(selector)) })
}

// Await waits for an expression to be true.
func (b Tab) Await(format string, values ...any) {
	b.t.Helper()
	b.await(fmt.Sprintf(format, values...), func() bool { return b.Eval(format, values...) == "true" })
}

func (b Tab) await(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(100 * time.Millisecond) {
		if faults := b.Eval("faults"); faults != "" || time.Now().After(deadline) {
			b.t.Fatalf("waited in vain for %s, with the faults [%s], in:\n%s", what, faults, b.Eval("document.body.innerText"))
		}
	}
}

// find is a script for the first element that a finger could use, so none behind a dialog. A selector may end in "=TEXT".
func find(selector string) string {
	parts := regexp.MustCompile(`^(.*?)(?: =(.*))?$`).FindStringSubmatch(selector)
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && !e.disabled && !e.ariaBusy && e.textContent.includes(%q) &&
		([...document.querySelectorAll("dialog:modal")].at(-1)?.contains(e) ?? true))`, parts[1], parts[2])
}

// At scrolls to an element, and returns a place in it, given in fractions.
func (b Tab) At(selector string, x, y float64) (at Point) {
	b.t.Helper()
	b.Await("Boolean(%s)", find(selector))
	b.must(json.Unmarshal([]byte(b.Eval(`((e) => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return JSON.stringify({X: r.left + %v * r.width, Y: r.top + %v * r.height}) })(%s)`, x, y, find(selector))), &at))
	return at
}

// Touch gives one part of a gesture.
func (b Tab) Touch(phase Phase, at Point) {
	b.t.Helper()
	b.must(b.driver.point(phase, at))
}

// TapAt taps a place, whatever is there.
func (b Tab) TapAt(at Point) {
	b.t.Helper()
	b.Touch(Down, at)
	b.Touch(Up, at)
}

// Tap taps the middle of an element.
func (b Tab) Tap(selector string) {
	b.t.Helper()
	b.TapAt(b.At(selector, 0.5, 0.5))
}

// Answer taps a button of the open question, after the time that it takes to read that.
func (b Tab) Answer(text string) {
	b.t.Helper()
	b.See("#question-text", ".")
	time.Sleep(450 * time.Millisecond)
	b.Tap("#question button =" + text)
}

// Drag moves a finger from one place to another.
func (b Tab) Drag(from, to Point) {
	b.t.Helper()
	b.Touch(Down, from)
	b.Touch(Move, Point{(from.X + to.X) / 2, (from.Y + to.Y) / 2})
	b.Touch(Move, to)
	time.Sleep(100 * time.Millisecond) // or it is a fling
	b.Touch(Up, to)
}

// Space presses or releases that key on an element.
func (b Tab) Space(phase Phase, selector string) {
	b.t.Helper()
	b.Eval("%s.focus()", find(selector))
	b.must(b.driver.space(phase))
}

// Type replaces a field's text. A "\r" is Enter.
func (b Tab) Type(selector, text string) {
	b.t.Helper()
	b.At(selector, 0, 0)
	b.Eval("((e) => (e.focus(), e.select()))(%s)", find(selector))
	b.must(b.driver.typeText(text))
}

// Choose picks an option by its text. The list that a phone opens is the browser's own, and cannot be tapped from here.
func (b Tab) Choose(selector, text string) {
	b.t.Helper()
	b.Await(`((e) => {
		const option = [...(e?.options ?? [])].find((o) => o.text.startsWith(%q));
		if (option) option.selected = true;
		for (const kind of option ? ["input", "change"] : []) e.dispatchEvent(new Event(kind, {bubbles: true}));
		return Boolean(option);
	})(%s)`, text, find(selector))
}

// Look checks the page on a laptop, on a phone held sideways and on one held upright: it has no fault, asks nothing
// of other sites, is not too wide, and has the given elements wholly in view. If $SCREENSHOTS names a folder, it
// saves each size there, and the last in dark mode too.
func (b Tab) Look(name string, inView ...string) {
	b.t.Helper()
	list, err := json.Marshal(append([]string{}, inView...))
	b.must(err)
	for _, size := range []image.Point{{1100, 660}, {667, 331}, Phone} {
		b.must(b.driver.resize(size, false))
		b.Await("innerWidth === %d", size.X)
		faults := b.Eval(`[...faults,
			...performance.getEntriesByType("resource").map((r) => r.name).filter((url) => !url.includes(location.origin)),
			...[...document.querySelectorAll("html, section, dialog")].filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => "too wide: " + e.tagName + e.id),
			...%s.filter((selector) => {
				const e = document.querySelector(selector), r = e.getBoundingClientRect();
				return !r.height || ![r.top + 2, r.bottom - 2].every((y) => e.contains(document.elementFromPoint(r.left + r.width / 2, y)));
			}).map((selector) => "out of view: " + selector)]`, list)
		if faults != "" {
			b.t.Errorf("%s at %v: %s", name, size, faults)
		}
		b.save(fmt.Sprint(name, "-", size.X))
	}
	if os.Getenv("SCREENSHOTS") != "" {
		b.must(b.driver.resize(Phone, true))
		b.save(name + "-dark")
		b.must(b.driver.resize(Phone, false))
	}
}

func (b Tab) save(name string) {
	b.t.Helper()
	dir := os.Getenv("SCREENSHOTS")
	if dir == "" {
		return
	}
	picture, err := b.driver.screenshot()
	b.must(err)
	b.must(os.MkdirAll(dir, 0o750))
	b.must(os.WriteFile(filepath.Join(dir, b.browser+"-"+name+".png"), picture, 0o600))
}
