//go:build browser

package report

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// chromium is headless Chromium, from the PATH or $PATIENCE_CHROMIUM.
type chromium struct{ ctx context.Context }

func startChromium(t *testing.T, downloads string) driver {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("force-prefers-reduced-motion", true))
	if path := os.Getenv("PATIENCE_CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	ctx, stopClock := context.WithTimeout(ctx, 5*time.Minute)
	t.Cleanup(func() { stopClock(); closeTab(); stopBrowser() })
	if err := chromedp.Do(ctx, chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		_, err := cdp.Call(ctx, t, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
		return err
	})); err != nil {
		t.Fatal(err)
	}
	return chromium{ctx}
}

func (c chromium) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }

func (c chromium) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string]("String("+expression+")"))
}

func (c chromium) click(selector string) error {
	return chromedp.Do(c.ctx, chromedp.Click(chromedp.CSS(selector)))
}

func (c chromium) press(keys string) error {
	keys = strings.NewReplacer(left, kb.ArrowLeft, right, kb.ArrowRight, home, kb.Home, end, kb.End).Replace(keys)
	// A page that takes a real key's press keeps its character from being typed. Sent apart, a space would scroll.
	return chromedp.Do(c.ctx, chromedp.KeyEvent(keys, func(event *input.DispatchKeyEventParams) {
		if event.Type == kb.KeyChar {
			event.Text, event.UnmodifiedText, event.WindowsVirtualKeyCode = "", "", 0
		}
	}))
}
