//go:build integration

package report

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// seen is what a browser makes of the page.
type seen struct {
	Categories                  []string
	Pictures, Broken, Fetched   int
	StrayBoxes, DeadLinks, Bold int
	Overflows                   bool
}

const look = `(async () => {
	const all = selector => [...document.querySelectorAll(selector)];
	const sources = all("img, image").map(e => e.getAttribute("src") ?? e.getAttribute("href"));
	const loads = await Promise.allSettled(sources.map(src => Object.assign(new Image, {src}).decode()));
	return {
		Categories: all("#verdicts tbody th").map(e => e.textContent),
		Pictures: loads.length,
		Broken: loads.filter(l => l.status != "fulfilled").length,
		Fetched: performance.getEntriesByType("resource").length,
		StrayBoxes: all(".card rect").filter(e => {
			const box = e.getBoundingClientRect(), card = e.ownerSVGElement.getBoundingClientRect();
			return box.width < 5 || box.left < card.left - 3 || box.right > card.right + 3;
		}).length,
		DeadLinks: all("nav a").filter(a => !document.querySelector(a.hash)).length,
		Bold: all("b").length - all("figcaption > b:first-child").length,
		Overflows: document.documentElement.scrollWidth > innerWidth,
	};
})()`

func TestBrowserShowsThePage(t *testing.T) {
	run, err := beltRun()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(wholePage(t, run, err)), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.WSURLReadTimeout(2*time.Minute))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	for _, screen := range []int64{1280, 380} {
		if err := chromedp.Do(ctx, chromedp.EmulateViewport(screen, 800), chromedp.Navigate("file://"+path)); err != nil {
			t.Fatal(err)
		}
		got, err := chromedp.Run(ctx, chromedp.Evaluate[seen](look, chromedp.EvalAwaitPromise))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got.Categories, []string{awkward, "nut"}) || got.Pictures < 32 ||
			got.Broken+got.Fetched+got.StrayBoxes+got.DeadLinks+got.Bold > 0 || got.Overflows {
			t.Errorf("on a screen %d wide, the browser sees %+v", screen, got)
		}
	}
}
