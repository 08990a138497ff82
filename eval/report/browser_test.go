//go:build browser

package report

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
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

// open writes the report of the sample runs, and shows it wide. It returns the report's section.
func (b browser) open() *section {
	dir, out := sampleRuns(b.t), filepath.Join(b.t.TempDir(), "r.html")
	if err := Write(b.t.Context(), out, []string{dir}, quick); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(out)}).String()))
	return must(gather(b.t.Context(), []string{dir}, quick)).Sections[0]
}

func (b browser) run(script string, args ...any) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("{"+script+"}", args...)))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// await waits until an expression holds, which may be in a page that is still loading.
func (b browser) await(expression string, args ...any) {
	b.t.Helper()
	expression = fmt.Sprintf(expression, args...)
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression)); holds {
			return
		}
	}
	b.t.Fatalf("%s never held, at %s", expression, evaluated[string](b, "location.href"))
}

const (
	step = `document.querySelector("input").value`
	slug = "thieves-of-egypt-shuffled"
)

func TestInBrowser(t *testing.T) {
	b := newBrowser(t)
	s := b.open()
	home := evaluated[string](b, "location.href")
	for name, test := range map[string]func(browser, *section){
		"viewer": testViewer, "losing move": testLosingMove, "keys": testKeys, "address": testAddress, "saving": testSaving, "phone": testPhone,
	} {
		t.Run(name, func(t *testing.T) {
			b := browser{t, b.ctx}
			b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate("about:blank"), chromedp.Navigate(home))
			test(b, s)
		})
	}
}

func testViewer(b browser, s *section) {
	// This is the first deal that greedy won and the untrained network lost.
	games := disagree(s.Players[1], s.Players[0], 1)[0]
	won, lost := games[0], games[1]
	number := 1 + slices.IndexFunc(s.Replays, func(r replay) bool { return r.Group == "Disagreements" })
	b.expect(`[...document.images].filter((image) => image.naturalWidth > 0).length`, 6)
	b.expect(`performance.getEntriesByType("resource").length`, 0)
	b.expect(`document.querySelector("section").id`, "overview")
	b.expect(`document.querySelector("#`+slug+` tbody tr:last-child th").textContent`, awkward)
	b.run(`location.hash = "%s/%d/40"`, slug, number)
	b.await(step + " == 40")
	b.expectBoard(won, 40)
	b.expect(`document.querySelector(".lines button").firstChild.textContent`, awkward)
	b.click(`.moves li:last-child`)
	b.expectBoard(won, 45)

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

	// Every line of every sample plays to its end without an error.
	b.expect(`viewers.every((v) => (v.onmove = null, v.replays.every((_, i) => (v.open(i), v.lines.every((line, k) =>
		line.moves.every((_, n) => (v.follow(k, n + 1), v.step === n + 1)))))))`, true)
}

// thrown returns the game that the viewer opens on, the same played on by its winning line, and
// the number of moves before the one that lost it.
func thrown(s *section) (lost, won *runs.Episode, before int) {
	l := s.Replays[0].Lines[0]
	for _, p := range s.Players {
		if i := slices.IndexFunc(p.losses, func(e *runs.Episode) bool { return words(e.Moves) == l.Moves }); i >= 0 {
			lost = p.losses[i]
		}
	}
	won = &runs.Episode{Start: lost.Start, Moves: slices.Clone(lost.Moves[:l.Loss.LastWinnable])}
	for word := range strings.FieldsSeq(l.Loss.Line) {
		won.Moves = append(won.Moves, must(engine.ParseMove(word)))
	}
	return lost, won, l.Loss.LastWinnable
}

func testLosingMove(b browser, s *section) {
	lost, won, before := thrown(s)
	const marked = `document.querySelector(".status").textContent.startsWith("Loses: ") && !!document.querySelector(".throwing .card.next, .moves .played.losing")`
	b.expectBoard(lost, before)
	b.expect(marked, true)
	b.expect(fmt.Sprintf(`document.querySelector(".loss p").textContent.includes("threw the game at move %d,")`, before+1), true)
	b.click(`[data-do=first]`)
	b.expect(marked, false)
	b.click(`[data-do=losing]`)
	b.expectBoard(lost, before)

	b.click(`[data-do=winning]`)
	b.await(step+" >= %d", before+2)
	b.do(chromedp.KeyEvent(" "))
	b.expectBoard(won, evaluated[int](b, "+"+step))
	b.do(chromedp.KeyEvent(kb.End))
	b.expectBoard(won, len(won.Moves))
	b.expect(`document.querySelector(".status").textContent.includes("104 of 104 cards home")`, true)
	b.do(chromedp.KeyEvent("l"))
	b.expectBoard(lost, before)
}

func testKeys(b browser, _ *section) {
	stepsByKeys := func(after string) {
		game, from := evaluated[int](b, "viewers[0].index"), evaluated[int](b, "+"+step)
		b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft))
		b.expect("/* after "+after+" */ [viewers[0].index, "+step+"]", fmt.Sprintf("%d,%d", game, from+1))
		b.do(chromedp.KeyEvent(" "))
		b.expect("/* after "+after+` */ document.querySelector("[data-do=play]").ariaPressed`, true)
		b.do(chromedp.KeyEvent(" " + kb.Home))
		b.expect("/* after "+after+" */ "+step, 0)
	}
	for _, selector := range []string{`[data-do=forward]`, `.lines button`, `[data-do=losing]`, `.moves li`, `input`} {
		b.click(selector)
		stepsByKeys(selector)
	}
	// The menu is used as a mouse leaves it: changed, and with the focus.
	b.run(`const menu = document.querySelector("select"); menu.focus(); menu.selectedIndex = 1; menu.dispatchEvent(new Event("change"))`)
	b.expect("viewers[0].index", 1)
	b.do(chromedp.KeyEvent(kb.Home))
	stepsByKeys("the menu")
}

func testAddress(b browser, s *section) {
	lost, won, before := thrown(s)
	b.click(`[data-do=first]`)
	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight))
	b.expect("location.hash", "#"+slug+"/1/2")
	b.do(chromedp.KeyEvent("a" + kb.End))
	link := evaluated[string](b, "location.href")
	b.expect("location.hash", fmt.Sprintf("#%s/1/%d/2", slug, len(won.Moves)))

	b.run("history.back()")
	b.await(step + " == 2")
	b.expectBoard(lost, 2)
	b.run("window.stale = true; location.reload()")
	b.await(`!window.stale && document.readyState === "complete"`)
	b.expectBoard(lost, 2)
	b.run("history.back()")
	b.await(`location.hash === "" && `+step+" == %d", before)
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	b.expectBoard(won, len(won.Moves))
	b.expect("viewers[0].inSight() > 0", true)
}

func testSaving(b browser, s *section) {
	dir := b.t.TempDir()
	b.do(chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		_, err := cdp.Call(ctx, t, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
		return err
	}))
	save := func(name string) []byte {
		b.click(fmt.Sprintf(`[download=%q], [data-save=%[1]q]`, name))
		for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if file, _ := os.ReadFile(filepath.Join(dir, name)); len(file) > 0 {
				return file
			}
		}
		b.t.Fatalf("%s was not saved", name)
		return nil
	}
	b.expect(`[...document.querySelectorAll("table")].every((t) => t.parentNode.nextElementSibling.querySelectorAll("a[download]").length === 2)`, true)
	b.expect(`document.querySelectorAll("figure [data-save]").length`, 12)
	rows := must(csv.NewReader(bytes.NewReader(save(slug + ".csv"))).ReadAll())
	if want := []string{"thieves-of-egypt", "shuffled", "validation", "0", awkward, fmt.Sprint(s.Players[1].WinRate)}; !slices.Equal(rows[2][:6], want) {
		b.t.Errorf("the CSV is %q, want a row that begins %q", rows, want)
	}
	if tex := save("overview.tex"); !bytes.Contains(tex, []byte(`& $\star$ `)) {
		b.t.Errorf("the LaTeX is:\n%s", tex)
	}
	if f := s.Figures[0]; !bytes.Equal(save(f.File+".svg"), must(f.svg())) {
		b.t.Error("the SVG is not the figure")
	}
	checkPNG(b.t, save(s.Figures[0].File+".png"))
}

func testPhone(b browser, _ *section) {
	for _, width := range []int64{1280, 360} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.expect(`document.documentElement.scrollWidth <= innerWidth`, true)
		b.expect(`(() => {
			const board = document.querySelector(".board").getBoundingClientRect();
			return [...document.querySelectorAll(".card")].map((c) => c.getBoundingClientRect())
				.every((c) => c.width > 20 && c.left >= board.left && c.right <= board.right && c.bottom <= board.bottom);
		})()`, true)
	}
	// At the far end of a table, its rows' names are on top, and leave room for the figures.
	b.expect(`[...document.querySelectorAll("section > .scroll")].every((table) => {
		table.scrollIntoView({ block: "center" });
		table.scrollLeft = 9999;
		const name = table.querySelector("tbody th"), box = name.getBoundingClientRect();
		return table.scrollLeft > 0 && box.left >= 0 && box.right < innerWidth / 2 && name.contains(document.elementFromPoint(box.right - 2, box.top + 2));
	})`, true)
	// A plot's text is 9 points, or 12 pixels, at its natural width.
	b.expect(`[...document.images].every((image) => 12 * image.width / image.naturalWidth >= 11)`, true)
}
