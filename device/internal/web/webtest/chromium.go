//go:build integration

package webtest

import (
	"context"
	"image"
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Chromium opens a tab with a touch screen, until the test ends.
func Chromium(t *testing.T) Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, free := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(func() { quit(); free() })
	b := Tab{t, "chromium", chromium{ctx}}
	b.must(b.driver.resize(Phone, false))
	return b
}

type chromium struct{ ctx context.Context }

func (c chromium) navigate(address string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(address))
}

func (c chromium) eval(script string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](script))
}

func (c chromium) point(phase Phase, at Point) error {
	touch := input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}
	if phase != Up {
		touch.Type, touch.TouchPoints = []input.DispatchTouchEventType{Down: "touchStart", Move: "touchMove"}[phase], []*input.TouchPoint{{X: at.X, Y: at.Y}}
	}
	_, err := chromedp.Call(c.ctx, input.DispatchTouchEvent, touch)
	return err
}

func (c chromium) space(phase Phase) error {
	_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: []input.DispatchKeyEventType{Down: "keyDown", Up: "keyUp"}[phase], Key: " ", Code: "Space",
	})
	return err
}

func (c chromium) typeText(text string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(text)) }

func (c chromium) resize(size image.Point, dark bool) error {
	if err := chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(size.X), int64(size.Y), chromedp.EmulateTouch)); err != nil {
		return err
	}
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
	return err
}

func (c chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}
