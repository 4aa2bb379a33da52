package browser

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
)

// offline keeps Firefox from asking any server for anything.
const offline = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

type object = map[string]any

// firefox is a session of WebDriver BiDi, which serves one test at a time.
type firefox struct {
	socket     *websocket.Conn
	calls      int
	complaints []string // about what pages have logged or asked for
}

func startFirefox(path, dir string) (stop func(), err error) {
	profile := filepath.Join(dir, "profile")
	if err := errors.Join(os.Mkdir(profile, 0o700), os.WriteFile(filepath.Join(profile, "user.js"), []byte(offline), 0o600)); err != nil {
		return func() {}, err
	}
	cmd := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+dir)
	said, err := cmd.StderrPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		return func() {}, err
	}
	f, kill := &firefox{}, time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
	stop = func() {
		if kill.Reset(0); f.socket != nil {
			_ = f.socket.CloseNow()
		}
		_ = cmd.Wait() // it was killed
	}
	for lines := bufio.NewScanner(said); f.socket == nil && lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); found {
			if f.socket, _, err = websocket.Dial(context.Background(), address+"/session", nil); err != nil {
				return stop, err
			}
		}
	}
	if !kill.Stop() || f.socket == nil {
		return stop, errors.New("firefox did not start")
	}
	go func() { _, _ = io.Copy(io.Discard, said) }()
	f.socket.SetReadLimit(-1)
	newTab = f.newTab
	return stop, errors.Join(f.call("session.new", object{"capabilities": object{}}, nil),
		f.call("session.subscribe", object{"events": []string{"log.entryAdded", "network.beforeRequestSent"}}, nil))
}

// call sends a command, and reads events until its result comes.
func (f *firefox) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	f.calls++
	if err := wsjson.Write(ctx, f.socket, object{"id": f.calls, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var reply struct {
			Type, Method, Message string
			Result                json.RawMessage
			Params                struct {
				Text    string
				Request struct{ URL, Destination string }
			}
		}
		switch err := wsjson.Read(ctx, f.socket, &reply); {
		case err != nil:
			return err
		case reply.Type == "error":
			return fmt.Errorf("%s: %s", method, reply.Message)
		case reply.Type == "success" && result == nil:
			return nil
		case reply.Type == "success":
			return json.Unmarshal(reply.Result, result)
		case reply.Method == "log.entryAdded":
			f.complaints = append(f.complaints, "the console says: "+reply.Params.Text)
		case reply.Params.Request.Destination != "document" && !strings.HasPrefix(reply.Params.Request.URL, "data:"):
			f.complaints = append(f.complaints, "the page asked for "+reply.Params.Request.URL)
		}
	}
}

type firefoxTab struct {
	*firefox
	t       testing.TB
	context string
}

func (f *firefox) newTab(t testing.TB) tab {
	var created struct{ Context string }
	require.NoError(t, f.call("browsingContext.create", object{"type": "tab"}, &created))
	tab := firefoxTab{f, t, created.Context}
	t.Cleanup(func() {
		tab.do("browsingContext.close", object{}, nil)
		complaints := f.complaints
		f.complaints = nil
		require.Empty(t, complaints)
	})
	return tab
}

func (f firefoxTab) do(method string, params object, result any) {
	params["context"] = f.context
	require.NoError(f.t, f.call(method, params, result))
}

func (f firefoxTab) navigate(address string) {
	f.do("browsingContext.navigate", object{"url": address, "wait": "complete"}, nil)
}

func (f firefoxTab) evaluate(expression string) string {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	f.do("script.evaluate", object{"expression": expression, "target": object{"context": f.context}, "awaitPromise": true}, &outcome)
	require.Empty(f.t, outcome.ExceptionDetails.Text, expression)
	return outcome.Result.Value
}

func (f firefoxTab) perform(device string, actions ...object) {
	f.do("input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f firefoxTab) clickAt(x, y int) {
	f.perform("pointer", object{"type": "pointerMove", "x": x, "y": y}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// webDriverKeys are the code points that the standard gives to keys.
var webDriverKeys = map[string]string{enter: "\uE006", escape: "\uE00C", tabKey: "\uE004", arrowDown: "\uE015"}

func (f firefoxTab) press(key rune) {
	value := cmp.Or(webDriverKeys[string(key)], string(key))
	f.perform("key", object{"type": "keyDown", "value": value}, object{"type": "keyUp", "value": value})
}

func (f firefoxTab) resize(width, height int, scale float64) {
	f.do("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}, "devicePixelRatio": scale}, nil)
}

func (f firefoxTab) screenshot() []byte {
	var picture struct{ Data []byte }
	f.do("browsingContext.captureScreenshot", object{}, &picture)
	return picture.Data
}
