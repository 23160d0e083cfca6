//go:build integration && unix

package device

import (
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"seelatch/capture"
	"seelatch/capture/capturetest"
	drawn "seelatch/internal/scene"
	"seelatch/tools"
)

// tab is a page in headless Chromium, which can reach only the loopback address.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab {
	t.Helper()
	program, err := exec.LookPath("chromium")
	must(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	limited, stop := context.WithTimeout(context.Background(), 8*time.Minute)
	allocator, free := chromedp.NewExecAllocator(limited, options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() { closeTab(); free(); stop() })
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(390, 780, chromedp.EmulateScale(2)))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b tab) visit(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate(address))
	b.eval(`window.faults = []; for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
		addEventListener(kind, (e) => faults.push(String(e.message ?? e.reason ?? e.blockedURI))); ""`)
}

func (b tab) eval(script string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
	must(b.t, err)
	return text
}

// see waits for visible text, or a field's value, to match.
func (b tab) see(selector, pattern string) {
	b.t.Helper()
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.value || e.innerText).join("|")`, selector)
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(time.Minute); !wanted.MatchString(b.eval(script)); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q, want %s, in:\n%s", selector, b.eval(script), pattern, b.eval(`document.body.innerText + faults`))
		}
	}
}

// spot returns a place in an element, given in fractions of it.
func (b tab) spot(selector string, x, y float64) (left, top float64) {
	b.t.Helper()
	_, err := fmt.Sscan(b.eval(fmt.Sprintf(`{ const e = document.querySelector(%q); e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect(); [r.left + %v * r.width, r.top + %v * r.height].join(" ") }`, selector, x, y)), &left, &top)
	must(b.t, err)
	return left, top
}

func (b tab) mouse(kind input.DispatchMouseEventType, selector string, x, y float64) {
	b.t.Helper()
	left, top := b.spot(selector, x, y)
	b.do(chromedp.MouseEvent(kind, left, top, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.see(selector, ".")
	b.do(chromedp.MouseClickXY(b.spot(selector, 0.5, 0.5)))
}

func (b tab) fill(selector, text string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`{ const e = document.querySelector(%q); e.focus(); e.select(); "" }`, selector))
	b.do(chromedp.KeyEvent(text))
}

func (b tab) byMouse(selector string, down bool) {
	b.mouse(map[bool]input.DispatchMouseEventType{true: "mousePressed", false: "mouseReleased"}[down], selector, 0.5, 0.5)
}

func (b tab) byFinger(selector string, down bool) {
	touch := input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}
	if x, y := b.spot(selector, 0.5, 0.5); down {
		touch.Type, touch.TouchPoints = "touchStart", []*input.TouchPoint{{X: x, Y: y}}
	}
	_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, touch)
	must(b.t, err)
}

func (b tab) bySpaceBar(selector string, down bool) {
	b.eval(fmt.Sprintf(`document.querySelector(%q).focus(); ""`, selector))
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: map[bool]input.DispatchKeyEventType{true: "keyDown", false: "keyUp"}[down], Key: " ", Code: "Space",
	})
	must(b.t, err)
}

func (b tab) hold(press func(selector string, down bool), selector, until string) {
	b.t.Helper()
	press(selector, true)
	b.see("#teach-note", until)
	press(selector, false)
	b.see(".recording", "^$")
}

// look checks the page at the size of a desktop and then of a phone, and saves both in $SCREENSHOTS if that is set.
func (b tab) look(name string) {
	b.t.Helper()
	for _, size := range []image.Point{{1100, 660}, {390, 780}} {
		b.do(chromedp.EmulateViewport(int64(size.X), int64(size.Y), chromedp.EmulateScale(2)))
		same(b.t, name+": faults, outside requests and overflow", b.eval(`scrollTo(0, 0); [...faults,
			...performance.getEntriesByType("resource").map((r) => r.name).filter((url) => !url.startsWith(location.origin)),
			...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [])].join()`), "")
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			must(b.t, err)
			writeFile(b.t, filepath.Join(dir, name+"-"+strconv.Itoa(size.X)+".png"), string(picture))
		}
	}
}

// replayTo starts a daemon, and returns a function that chooses the frames which it gets over and over.
func replayTo(t *testing.T, c *child) (play func([][]byte)) {
	t.Helper()
	stdin, err := c.StdinPipe()
	must(t, err)
	must(t, c.Start())
	var playing atomic.Pointer[[][]byte]
	go func() {
		for n := 0; t.Context().Err() == nil; n++ {
			if frames := playing.Load(); frames != nil {
				_, _ = stdin.Write((*frames)[n%len(*frames)]) // fails once the daemon has been stopped
			}
			time.Sleep(100 * time.Millisecond)
		}
	}()
	return func(frames [][]byte) { playing.Store(&frames) }
}

const beltConfig = `
[camera]
timeout = "30s"
[[zone]]
name = "chute"
points = [[0.52, 0.14], [0.97, 0.14], [0.97, 0.86], [0.52, 0.86]]
[[output]]
pin = "GPIO17"
[[rule]]
when = "gear"
pin = "GPIO17"
`

func TestBrowserTeachesAndCorrects(t *testing.T) {
	const nut = "nut &amp; 'co'" // it must stay text
	belt, dir, token := drawn.New(480, 360, 1), t.TempDir(), tokenFlag(t)
	raw := func(picture *image.YCbCr, _ []drawn.Box) []byte {
		return capturetest.Encode(picture, capture.NV12, capture.Limited, 1).Data
	}
	draw := func(kinds ...string) (frames [][]byte) {
		for range 47 {
			frames = append(frames, raw(belt.Photo(kinds...)))
		}
		return frames
	}
	gears, empties := draw(drawn.Gear), draw()
	c := newChild(t, anyPort, token, "--dry-run", "--source=-", "--format=nv12", "--resolution=480x360", "--config", writeFile(t, filepath.Join(dir, "c.toml"), beltConfig))
	play := replayTo(t, c)
	a, b, photos := apiOf(t, &c.log), openTab(t), filepath.Join(dir, "photos")
	a.token = testToken
	show := func(frames ...[]byte) {
		play(frames)
		seen := a.status().Camera.Frames
		eventually(t, "the new frames", func() bool { return a.status().Camera.Frames > seen+4 })
	}

	show(gears...)
	b.visit(a.address)
	b.see("#login", "token")
	b.fill("#token", "wrong"+kb.Enter)
	b.see("#login-note", "wrong")
	b.look("login")
	b.fill("#token", testToken+kb.Enter)
	b.see("#warning", "not been taught")

	b.click(`nav [href="#teach"]`)
	b.see("#room", "None yet")
	b.fill("#category", "gear")
	b.hold(b.byFinger, "#record", `^[2-9]\d new of gear`)
	show(empties[0])
	b.hold(b.bySpaceBar, "#record-background", `^1 new of background. Near copies dropped`)
	b.click("#undo")
	b.see("#teach-note", "Deleted those 1")
	show(empties...)
	b.hold(b.byMouse, "#record-background", `^[2-9]\d new of background`)
	b.see("#shelf", `background\s+\d\d\s+gear\s+\d\d`)
	b.look("teach")

	t.Log(desktop(t, exitDone, "teach", a.address, photos, token))
	show(raw(belt.Frame(drawn.Part{Kind: drawn.Gear, X: 0.72, Y: 0.55, Angle: 0.2})))
	b.click(`nav [href="#live"]`)
	b.see("#boxes", `gear \d+%`)
	b.see("#pins", "GPIO17 on")
	b.see("#counts", `gear in chute\s+[1-9]`)
	b.look("live")
	b.click("#enable")
	b.see("#pins", "GPIO17 off")
	b.click("#enable")
	b.see("#pins", "GPIO17 on")

	b.click(`#kinds [value="zone"]`)
	b.do(chromedp.MouseClickXY(b.spot("#stage", 0.1, 0.2)), chromedp.MouseClickXY(b.spot("#stage", 0.4, 0.2)))
	b.do(chromedp.KeyEvent(kb.ArrowLeft + kb.ArrowDown + kb.Enter))
	b.fill("#place-name", `in "feed"`)
	b.see("#toml", `points = \[\[0.1, 0.2\], \[0.4, 0.2\], \[0.45, 0.55\]\]`)
	b.look("draw")
	check := newChild(t, "check", "--source", filepath.Join(photos, "gear"), "--pack", filepath.Join(photos, "taught.pack"),
		"--config", writeFile(t, filepath.Join(dir, "drawn.toml"), b.eval(`document.querySelector("#toml").value`)))
	must(t, check.Run())
	has(t, check.out.String(), "zones: 1")

	b.click(`nav [href="#review"]`)
	b.click("#arrivals .wrong")
	b.look("review")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.see("#arrivals .note", "Filed under background")
	b.fill("#missed-category", nut+kb.Enter)
	b.see("#missed-note", "under "+nut)
	has(t, desktop(t, exitDone, "pull", a.address, photos, token), "Fetched 2 new photos", "background 1, "+nut+" 1")
	b.click(`nav [href="#teach"]`)
	b.see("#shelf", nut)
	b.look("corrected")
	c.stop()
	b.see("#health", "No connection")

	must(t, os.RemoveAll(filepath.Join(photos, nut)))
	reviewBoxes(t, b, photos)
}

func reviewBoxes(t *testing.T, b tab, photos string) {
	t.Helper()
	var said transcript
	status := make(chan int, 1)
	go func() {
		status <- tools.Run(t.Context(), "test", []string{"review", photos, "--no-browser", "--size=160"}, &said, &said)
	}()
	address := regexp.MustCompile(`http://\S+`)
	for !address.MatchString(said.String()) {
		time.Sleep(100 * time.Millisecond)
		if len(status) > 0 {
			t.Fatal(said.String())
		}
	}
	b.visit(address.FindString(said.String()))
	b.see("#progress", "Photo 1 of")
	b.look("boxes")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.see("#progress", "Photo 2 of .* 1 saved")
	name := b.eval(`document.querySelector("#caption").innerText.split(".jpg")[0]`)
	b.mouse("mousePressed", "#photo", 0.05, 0.05)
	b.mouse("mouseMoved", "#photo", 0.5, 0.5)
	b.mouse("mouseReleased", "#photo", 0.5, 0.5)
	b.click("#accept")
	b.see("#progress", "2 saved")
	b.click("#done")
	same(t, "exit status", <-status, exitDone)
	labels, err := os.ReadFile(filepath.Join(photos, name+".xml"))
	must(t, err)
	has(t, string(labels), "<name>gear</name>", "<xmin>25</xmin>", "<ymin>19</ymin>", "<xmax>240</xmax>", "<ymax>180</ymax>")
}
