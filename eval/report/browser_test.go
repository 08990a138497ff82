//go:build browser

package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval/runs"
)

// A browser is headless Chromium, from the PATH or $PATIENCE_CHROMIUM.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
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
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluated[T any](b browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b browser) expect(expression string, want any) {
	b.t.Helper()
	if got := evaluated[string](b, "String("+expression+")"); got != fmt.Sprint(want) {
		b.t.Errorf("%s is %s, want %v", expression, got, want)
	}
}

// expectBoard compares the cards as they are drawn, from top to bottom of the
// screen, with the engine's position after so many moves.
func (b browser) expectBoard(e *runs.Episode, played int) {
	b.t.Helper()
	s := e.Start
	for _, m := range e.Moves[:played] {
		s.Do(m)
	}
	l := s.Layout()
	slices.Reverse(l.Stock)
	want := map[string]string{"s": words(l.Stock), "w": words(l.Waste), "f": fmt.Sprint(s.Home())}
	for i, pile := range l.Tableau {
		want[engine.Place(i).String()] = words(pile)
	}
	drawn := evaluated[map[string][]string](b, `[...document.querySelectorAll(".card")]
		.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y || a.style.zIndex - b.style.zIndex)
		.reduce((all, c) => ((all[c.dataset.place.replace(/^f.*/, "f")] ??= []).push(c.dataset.card), all), {})`)
	got := map[string]string{}
	for place := range want {
		got[place] = strings.Join(drawn[place], " ")
	}
	got["f"] = fmt.Sprint(len(drawn["f"]))
	if diff := cmp.Diff(want, got); diff != "" {
		b.t.Errorf("the board after %d moves (-want +got):\n%s", played, diff)
	}
	b.expect(`document.querySelector("input").value`, played)
}

func TestInBrowser(t *testing.T) {
	dir, out := sampleRuns(t), filepath.Join(t.TempDir(), "r.html")
	if err := Write(t.Context(), out, []string{dir}, Options{}); err != nil {
		t.Fatal(err)
	}
	// The viewer opens on the first deal that greedy won and the untrained network lost.
	players := must(gather(t.Context(), []string{dir}, 1)).Sections[0].Players
	games := disagree(players[1], players[0], 1)[0]
	won, lost := games[0], games[1]
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(out)}).String()

	b := newBrowser(t)
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(address))
	b.expect(`[...document.images].filter((image) => image.naturalWidth > 0).length`, 6)
	b.expect(`performance.getEntriesByType("resource").length`, 0)
	b.expect(`document.querySelector("tbody tr:last-child th").textContent`, awkward)
	b.expect(`document.querySelector(".lines button").firstChild.textContent`, awkward)

	b.do(chromedp.Click(chromedp.CSS(`[data-do=first]`)))
	b.expectBoard(won, 0)
	b.expect(`document.querySelector(".opinion").textContent`, "This agent gives no scores.")
	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft))
	b.expectBoard(won, 2)
	b.do(chromedp.KeyEvent(kb.End))
	b.expectBoard(won, len(won.Moves))
	b.expect(`document.querySelector(".status").textContent.includes("The end: won")`, true)

	// Scrubbing passes run moves and the redeal on the way.
	for played := 0; played < len(won.Moves); played += 25 {
		b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`{const i = document.querySelector("input"); i.value = %d; i.dispatchEvent(new Event("input"))}`, played)))
		b.expectBoard(won, played)
	}
	b.do(chromedp.KeyEvent("a" + kb.Home))
	b.expect(`document.querySelectorAll(".opinion .played").length`, 1)
	b.do(chromedp.KeyEvent(kb.End))
	b.expectBoard(lost, len(lost.Moves))

	b.do(chromedp.KeyEvent(kb.Home+" "), chromedp.Poll[chromedp.Void](`document.querySelector("input").value >= 2`), chromedp.KeyEvent(" "))
	b.expect(`document.querySelector("[data-do=play]").ariaPressed`, false)

	b.do(chromedp.Evaluate[chromedp.Void](`location.hash = "thieves-of-egypt-shuffled/1/40"`), chromedp.Poll[chromedp.Void](`document.querySelector("input").value == 40`))
	b.expectBoard(won, 40)

	b.do(chromedp.Click(chromedp.CSS(`.moves li:last-child`)))
	b.expectBoard(won, 45)

	// Every sample plays to its end without an error.
	b.expect(`viewers.every((v) => v.replays.every((_, i) => (v.open(i), v.line.moves.every((_, n) => (v.seek(n + 1), v.step === n + 1)))))`, true)

	for _, width := range []int64{1280, 360} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.expect(`document.documentElement.scrollWidth <= innerWidth`, true)
		b.expect(`(() => {
			const board = document.querySelector(".board").getBoundingClientRect();
			return [...document.querySelectorAll(".card")].map((c) => c.getBoundingClientRect())
				.every((c) => c.width > 20 && c.left >= board.left && c.right <= board.right && c.bottom <= board.bottom);
		})()`, true)
	}
}
