//go:build integration

package webtest

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// preferences keep Firefox from looking up any name.
const preferences = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.proxy.type", 0);
user_pref("fission.autostart", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// Firefox opens a tab with a mouse, until the test ends. It is driven by WebDriver BiDi, and has no dark mode here.
func Firefox(t *testing.T) Tab {
	t.Helper()
	f, profile := new(firefox), t.TempDir()
	b := Tab{t, "firefox", f}
	b.must(os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))
	program := exec.Command("firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0", "about:blank")
	program.Env = append(os.Environ(), "HOME="+profile)
	b.must(program.Start())
	t.Cleanup(func() {
		if f.socket == nil || f.call("browser.close", `{}`, nil) != nil {
			_ = program.Process.Kill()
		}
		_ = program.Wait()
	})

	var server struct {
		Port int `json:"ws_port"`
	}
	for deadline := time.Now().Add(patience); server.Port == 0; time.Sleep(50 * time.Millisecond) {
		data, _ := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json")) // until Firefox has written it
		if json.Unmarshal(data, &server) != nil && time.Now().After(deadline) {
			t.Fatal("Firefox does not start")
		}
	}
	socket, response, err := websocket.DefaultDialer.Dial(fmt.Sprintf("ws://127.0.0.1:%d/session", server.Port), nil)
	b.must(err)
	b.must(response.Body.Close())
	f.socket = socket
	var tab struct{ Context string }
	b.must(f.call("session.new", `{"capabilities":{}}`, nil))
	b.must(f.call("browsingContext.create", `{"type":"tab"}`, &tab))
	f.context = tab.Context
	b.must(f.resize(Phone, false))
	return b
}

type firefox struct {
	socket  *websocket.Conn
	context string
}

// call sends a command and reads its answer. Nothing else comes, since it subscribes to no event.
func (f *firefox) call(method, params string, result any) error {
	if err := f.socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"id":1,"method":%q,"params":%s}`, method, params)); err != nil {
		return err
	}
	if err := f.socket.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	answer := struct {
		Error, Message string
		Result         any
	}{Result: result}
	if err := f.socket.ReadJSON(&answer); err != nil || answer.Error == "" {
		return err
	}
	return fmt.Errorf("%s: %s: %s", method, answer.Error, answer.Message)
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text) // any string has a form
	return data
}

func (f *firefox) navigate(address string) error {
	return f.call("browsingContext.navigate", fmt.Sprintf(`{"context":%q,"url":%s,"wait":"complete"}`, f.context, quoted(address)), nil)
}

func (f *firefox) eval(script string) (string, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate", fmt.Sprintf(`{"target":{"context":%q},"expression":%s,"awaitPromise":false}`, f.context, quoted(script)), &outcome)
	if outcome.ExceptionDetails != nil {
		err = fmt.Errorf("%s in %s", outcome.ExceptionDetails.Text, script)
	}
	return outcome.Result.Value, err
}

func (f *firefox) perform(source string, actions ...string) error {
	return f.call("input.performActions", fmt.Sprintf(`{"context":%q,"actions":[{"type":%q,"id":%[2]q,"actions":[%s]}]}`, f.context, source, strings.Join(actions, ",")), nil)
}

func (f *firefox) point(phase Phase, at Point) error {
	move := fmt.Sprintf(`{"type":"pointerMove","x":%.0f,"y":%.0f}`, at.X, at.Y)
	return f.perform("pointer", [][]string{Down: {move, `{"type":"pointerDown","button":0}`}, Move: {move}, Up: {`{"type":"pointerUp","button":0}`}}[phase]...)
}

func key(phase Phase, value string) string {
	return fmt.Sprintf(`{"type":%q,"value":%s}`, []string{Down: "keyDown", Up: "keyUp"}[phase], quoted(value))
}

func (f *firefox) space(phase Phase) error { return f.perform("key", key(phase, " ")) }

func (f *firefox) typeText(text string) error {
	const enter = "\uE007"
	var actions []string
	for _, letter := range strings.ReplaceAll(text, "\r", enter) {
		actions = append(actions, key(Down, string(letter)), key(Up, string(letter)))
	}
	return f.perform("key", actions...)
}

func (f *firefox) resize(size image.Point, _ bool) error {
	return f.call("browsingContext.setViewport", fmt.Sprintf(`{"context":%q,"viewport":{"width":%d,"height":%d}}`, f.context, size.X, size.Y), nil)
}

func (f *firefox) screenshot() ([]byte, error) {
	var picture struct{ Data []byte }
	err := f.call("browsingContext.captureScreenshot", fmt.Sprintf(`{"context":%q}`, f.context), &picture)
	return picture.Data, err
}
