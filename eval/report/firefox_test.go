//go:build browser

package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// firefox is headless Firefox, from the PATH or $PATIENCE_FIREFOX. It is driven by its own
// protocol, Marionette, whose messages are JSON after their length and a colon.
type firefox struct {
	net.Conn
	replies *bufio.Reader
}

type object = map[string]any

func startFirefox(t *testing.T, downloads string) driver {
	profile := t.TempDir()
	var prefs []byte
	for name, value := range (object{
		"marionette.port": 0, "network.dns.disabled": true, "ui.prefersReducedMotion": 1, "browser.download.folderList": 2, "browser.download.dir": downloads,
		"browser.download.alwaysOpenPanel": false, "browser.download.viewableInternally.enabledTypes": "",
	}) {
		prefs = fmt.Appendf(prefs, "user_pref(%q, %#v);\n", name, value)
	}
	must(0, os.WriteFile(filepath.Join(profile, "user.js"), prefs, 0o644))
	process := exec.Command(cmp.Or(os.Getenv("PATIENCE_FIREFOX"), "firefox"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	var f firefox
	t.Cleanup(func() {
		if f.Conn == nil || f.call("Marionette:Quit", object{}, nil) != nil {
			_ = process.Process.Kill()
		}
		_ = process.Wait()
	})
	for deadline := time.Now().Add(2 * time.Minute); f.Conn == nil; time.Sleep(50 * time.Millisecond) {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			f.Conn = must(net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))))
		} else if time.Now().After(deadline) {
			t.Fatal("Firefox did not start")
		}
	}
	f.replies = bufio.NewReader(f)
	if err := cmp.Or(f.SetDeadline(time.Now().Add(5*time.Minute)), f.receive(new(object)), f.call("WebDriver:NewSession", object{}, nil)); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f firefox) receive(dst any) error {
	var length int64
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return err
	}
	return json.Unmarshal(must(io.ReadAll(io.LimitReader(f.replies, length))), dst)
}

// call sends a command, and puts the value of its reply in dst.
func (f firefox) call(command string, arguments object, dst any) error {
	message := must(json.Marshal([]any{0, 1, command, arguments}))
	if _, err := fmt.Fprintf(f, "%d:%s", len(message), message); err != nil {
		return err
	}
	var failure struct{ Message string }
	if err := f.receive(&[]any{nil, nil, &failure, &struct{ Value any }{dst}}); err != nil || failure.Message == "" {
		return err
	}
	return fmt.Errorf("%s: %s", command, failure.Message)
}

func (f firefox) navigate(url string) error {
	return f.call("WebDriver:Navigate", object{"url": url}, nil)
}

// resize makes the window no narrower than Firefox allows, which is within our layout for phones.
func (f firefox) resize(width, height int) error {
	return f.call("WebDriver:SetWindowRect", object{"width": width, "height": height + 90}, nil)
}

// evaluate goes through a script of the page, since Marionette's own do not see the page's constants.
func (f firefox) evaluate(expression string) (string, error) {
	const script = `const root = document.documentElement, script = document.createElement("script");
		delete root.dataset.value;
		script.textContent = "try { document.documentElement.dataset.value = String(" + arguments[0] + ") } catch (e) { document.documentElement.dataset.value = e }";
		root.appendChild(script).remove();
		return root.dataset.value`
	var value string
	err := f.call("WebDriver:ExecuteScript", object{"script": script, "args": []string{expression}}, &value)
	return value, err
}

func (f firefox) click(selector string) error {
	var found map[string]string
	err := f.call("WebDriver:FindElement", object{"using": "css selector", "value": selector}, &found)
	for _, id := range found {
		err = f.call("WebDriver:ElementClick", object{"id": id}, nil)
	}
	return err
}

func (f firefox) press(keys string) error {
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.call("WebDriver:PerformActions", object{"actions": []object{{"type": "key", "id": "keys", "actions": actions}}}, nil)
}
