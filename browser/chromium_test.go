package browser

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// chromiumTab is driven over the DevTools protocol.
type chromiumTab struct {
	t   testing.TB
	ctx context.Context
}

func startChromium(path, _ string) (stop func(), err error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.StartTimeout(patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it will not start otherwise
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, closeBrowser := chromedp.NewContext(allocator)
	newTab = func(t testing.TB) tab { return newChromiumTab(t, browser) }
	return func() { closeBrowser(); release() }, chromedp.Do(browser)
}

func newChromiumTab(t testing.TB, browser context.Context) tab {
	tab, closeTab := chromedp.NewContext(browser)
	require.NoError(t, chromedp.Do(tab))
	ctx, cancel := context.WithTimeout(tab, patience)

	var listening sync.WaitGroup
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil {
				t.Errorf("the console says: %s", message)
			}
		}
	})
	listening.Go(func() {
		for sent, err := range requests {
			if err == nil && sent.Type != network.ResourceTypeDocument && !strings.HasPrefix(sent.Request.URL, "data:") {
				t.Errorf("the page asked for %s", sent.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		listening.Wait()
		closeTab()
	})
	return chromiumTab{t, ctx}
}

func (c chromiumTab) do(action chromedp.Action[chromedp.Void]) {
	require.NoError(c.t, chromedp.Do(c.ctx, action))
}

func (c chromiumTab) navigate(address string) { c.do(chromedp.Navigate(address)) }

func (c chromiumTab) clickAt(x, y int) { c.do(chromedp.MouseClickXY(float64(x), float64(y))) }

func (c chromiumTab) resize(width, height int, scale float64) {
	c.do(chromedp.EmulateViewport(int64(width), int64(height), chromedp.EmulateScale(scale)))
}

func (c chromiumTab) evaluate(expression string) string {
	value, err := chromedp.Run(c.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
	require.NoError(c.t, err, expression)
	return value
}

// press types as a keyboard does. chromedp.KeyEvent sends a key's text apart
// from the key, where the page cannot hold it back.
func (c chromiumTab) press(key rune) {
	if string(key) == arrowDown {
		key = []rune(kb.ArrowDown)[0]
	}
	events := kb.Encode(key)
	down, up := events[0], events[len(events)-1]
	down.Text = events[1].Text
	for _, event := range []*input.DispatchKeyEventParams{down, up} {
		_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event)
		require.NoError(c.t, err)
	}
}

func (c chromiumTab) screenshot() []byte {
	picture, err := chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
	require.NoError(c.t, err)
	return picture
}
