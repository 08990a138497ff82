//go:build browser

package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

// A driver works a browser as a reader does.
type driver interface {
	navigate(url string) error
	resize(width, height int) error
	// evaluate returns the value of an expression as text.
	evaluate(expression string) (string, error)
	click(selector string) error
	press(keys string) error
}

// The keys that type no letter, as WebDriver has them.
const end, home, left, right = "\ue010", "\ue011", "\ue012", "\ue014"

// A browser shows the report at its address, and ends the test where its driver fails.
type browser struct {
	t                  *testing.T
	driver             driver
	address, downloads string
}

func (b browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) click(selector string) { b.t.Helper(); b.check(b.driver.click(selector)) }
func (b browser) press(keys string)     { b.t.Helper(); b.check(b.driver.press(keys)) }

// open loads the report anew, at a place in it.
func (b browser) open(hash string) {
	b.t.Helper()
	b.check(b.driver.navigate("about:blank"))
	b.check(b.driver.navigate(b.address + hash))
}

func evaluated[T any](b browser, expression string) (value T) {
	b.t.Helper()
	text, err := b.driver.evaluate("JSON.stringify(" + expression + ")")
	if b.check(err); json.Unmarshal([]byte(text), &value) != nil {
		b.t.Fatalf("%s is %s", expression, text)
	}
	return value
}

func (b browser) expect(expression string, want any) {
	b.t.Helper()
	if got, err := b.driver.evaluate(expression); err != nil || got != fmt.Sprint(want) {
		b.t.Errorf("%s is %s (%v), want %v", expression, got, err, want)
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
	want := map[string]string{"s": table.Words(l.Stock), "w": table.Words(l.Waste), "f": fmt.Sprint(s.Home())}
	for i, pile := range l.Tableau {
		want[engine.Place(i).String()] = table.Words(pile)
	}
	drawn := evaluated[map[string][]string](b, `[...viewers[0].root.querySelectorAll(".card")]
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

func (b browser) run(script string, args ...any) {
	b.t.Helper()
	b.expect(fmt.Sprintf("(() => {"+script+"})()", args...), "undefined")
}

// await waits until an expression holds, which may be in a page that is still loading.
func (b browser) await(expression string, args ...any) {
	b.t.Helper()
	expression = fmt.Sprintf(expression, args...)
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds, _ := b.driver.evaluate(expression); holds == "true" {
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
	dir, out := sampleRuns(t), filepath.Join(t.TempDir(), "r.html")
	// More sections fill the contents, and have viewers of their own.
	for seed := range uint64(5) {
		evaluate(t, filepath.Join(dir, fmt.Sprint("more", seed)), 1+seed, "", "random:mask=useful", "heuristic")
	}
	must(0, Write(t.Context(), out, []string{dir}, quick))
	s := must(gather(t.Context(), []string{filepath.Join(dir, "eval")}, quick)).Sections[0]
	for name, start := range map[string]func(*testing.T, string) driver{"chromium": startChromium, "firefox": startFirefox} {
		t.Run(name, func(t *testing.T) {
			b := browser{address: (&url.URL{Scheme: "file", Path: filepath.ToSlash(out)}).String(), downloads: t.TempDir()}
			b.driver = start(t, b.downloads)
			for name, test := range map[string]func(browser, *section){
				"viewer": testViewer, "losing move": testLosingMove, "keys": testKeys, "address": testAddress, "links": testLinks,
				"out of sight": testOutOfSight, "saving": testSaving, "axis": testAxis, "phone": testPhone,
			} {
				t.Run(name, func(t *testing.T) {
					b.t = t
					b.check(b.driver.resize(1280, 900))
					b.open("")
					test(b, s)
				})
			}
		})
	}
}

func testViewer(b browser, s *section) {
	// This is the first deal that greedy won and the untrained network lost.
	games := disagree(s.Players[1], s.Players[0], 1)[0]
	won, lost := games[0], games[1]
	number := 1 + slices.IndexFunc(s.Replays, func(r replay) bool { return strings.HasPrefix(r.Group, "Disagreements") })
	b.expect(`[...document.images].filter((image) => image.naturalWidth > 0).length`, 6*3+6)
	b.expect(`performance.getEntriesByType("resource").length`, 0)
	b.expect(`document.querySelector("section").id`, "overview")
	b.expect(`document.querySelector("#`+slug+` tbody tr:last-child th").textContent`, awkward)
	b.run(`location.hash = "%s/%d/40"`, slug, number)
	b.await(step + " == 40")
	b.expectBoard(won, 40)
	b.expect(`document.querySelector(".lines button").firstChild.textContent`, awkward)
	b.click(`.moves li:last-child`)
	b.expectBoard(won, 45)

	b.click(`[data-do=first]`)
	b.expectBoard(won, 0)
	b.expect(`document.querySelector(".opinion").textContent`, "This agent gives no scores.")
	b.press(right + right + right + left)
	b.expectBoard(won, 2)
	b.press(end)
	b.expectBoard(won, len(won.Moves))
	b.expect(`document.querySelector(".status").textContent.includes("The end: won")`, true)

	// Scrubbing passes run moves and the redeal on the way.
	for played := 0; played < len(won.Moves); played += 25 {
		b.run(`const i = document.querySelector("input"); i.value = %d; i.dispatchEvent(new Event("input"))`, played)
		b.expectBoard(won, played)
	}
	b.press("a" + home)
	b.expect(`viewers[0].root.querySelectorAll(".opinion .played").length`, 1)
	b.press(end)
	b.expectBoard(lost, len(lost.Moves))

	b.press(home + " ")
	b.await(step + " >= 2")
	b.press(" ")
	b.expect(`document.querySelector("[data-do=play]").ariaPressed`, false)

	// Every line of every sample plays to its end without an error.
	b.expect(`viewers.slice(0, 1).every((v) => (v.onmove = null, v.replays.every((_, i) => (v.open(i), v.lines.every((line, k) =>
		line.moves.every((_, n) => (v.follow(k, n + 1), v.step === n + 1)))))))`, true)
}

// thrown returns the game that the viewer opens on, the same played on by its winning line, and
// the number of moves before the one that lost it.
func thrown(s *section) (lost, won *runs.Episode, before int) {
	l := s.Replays[0].Lines[0]
	for _, p := range s.Players {
		if i := slices.IndexFunc(p.losses, func(e *runs.Episode) bool { return table.Words(e.Moves) == l.Moves }); i >= 0 {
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
	const marked = `document.querySelector(".status").textContent.startsWith("Loses: ") && !!viewers[0].root.querySelector(".throwing .card.next, .moves .played.losing")`
	b.expectBoard(lost, before)
	b.expect(marked, true)
	b.expect(`explain({ agent: "a", end: "step_limit", loss: { verdict: "unfinished" } })`, "a ran out of steps while the game could still be won.")
	b.expect(fmt.Sprintf(`document.querySelector(".loss p").textContent.includes("threw the game at move %d,")`, before+1), true)
	b.click(`[data-do=first]`)
	b.expect(marked, false)
	b.click(`[data-do=losing]`)
	b.expectBoard(lost, before)

	b.click(`[data-do=winning]`)
	b.await(step+" >= %d", before+2)
	b.press(" ")
	b.expectBoard(won, evaluated[int](b, "+"+step))
	b.press(end)
	b.expectBoard(won, len(won.Moves))
	b.expect(`document.querySelector(".status").textContent.includes("104 of 104 cards home")`, true)
	b.press("l")
	b.expectBoard(lost, before)
}

func testKeys(b browser, _ *section) {
	stepsByKeys := func(after string) {
		game, from := evaluated[int](b, "viewers[0].index"), evaluated[int](b, "+"+step)
		b.press(right + right + left)
		b.expect("/* after "+after+" */ [viewers[0].index, "+step+"]", fmt.Sprintf("%d,%d", game, from+1))
		b.press(" ")
		b.expect("/* after "+after+` */ document.querySelector("[data-do=play]").ariaPressed`, true)
		b.press(" " + home)
		b.expect("/* after "+after+" */ "+step, 0)
	}
	for _, selector := range []string{`[data-do=forward]`, `.lines button`, `[data-do=losing]`, `.moves li`, `input`} {
		b.click(selector)
		stepsByKeys(selector)
	}
	// The menu is used as a mouse leaves it: changed, and with the focus.
	b.run(`const menu = document.querySelector("select"); menu.focus(); menu.selectedIndex = 1; menu.dispatchEvent(new Event("change"))`)
	b.expect("viewers[0].index", 1)
	b.press(home)
	stepsByKeys("the menu")
}

func testAddress(b browser, s *section) {
	lost, won, before := thrown(s)
	b.click(`[data-do=first]`)
	b.press(right + right)
	b.expect("location.hash", "#"+slug+"/1/2")
	b.press("a" + end)
	link := evaluated[string](b, "location.hash")
	b.expect("location.hash", fmt.Sprintf("#%s/1/%d/2", slug, len(won.Moves)))

	b.run("history.back()")
	b.await(step + " == 2")
	b.expectBoard(lost, 2)
	b.run("window.stale = true; location.reload()")
	b.await(`!window.stale && document.readyState === "complete"`)
	b.expectBoard(lost, 2)
	b.run("history.back()")
	b.await(`location.hash === "" && `+step+" == %d", before)
	b.open(link)
	b.expectBoard(won, len(won.Moves))
	b.expect("viewers[0].inSight() > 0", true)
}

func testLinks(b browser, s *section) {
	lost, _, before := thrown(s)
	const notice = `!document.getElementById("no-game").hidden`
	// A viewer that has not been stepped has a link too.
	b.run(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	b.click(".link")
	b.await(`document.querySelector(".link").textContent === "Copied"`)
	place := fmt.Sprintf("#%s/1/%d", slug, before)
	b.expect("[window.copied, location.hash]", b.address+place+","+place)

	b.open(place)
	b.await("document.activeElement === viewers[0].root")
	b.expect(notice, false)
	b.press(home)
	b.expectBoard(lost, 0)
	for _, wrong := range []string{"#" + slug + "/99/0", "#" + slug + "/1/5000", "#" + slug + "/1/0/7", "#" + slug + "/one", "#klondike/1/0", "#klondike"} {
		b.open(wrong)
		b.expect("/* "+wrong+" */ "+notice, true)
	}
	b.click("nav a")
	b.await("!(" + notice + ")")
}

func testOutOfSight(b browser, _ *section) {
	const playing = `viewers.map((v) => v.timer ? 1 : 0).join("")`
	b.click(`[data-do=first]`)
	b.press(" ")
	b.expect(playing, "100000")
	b.run(`viewers[3].root.scrollIntoView()`)
	b.await(playing + ` === "000000"`)

	// Where two are in sight, the one that is used stops the other, and makes one entry in the history.
	b.check(b.driver.resize(1280, 2600))
	b.run(`viewers[0].root.scrollIntoView(); viewers[0].actions.play()`)
	b.await(step + " >= 2")
	b.run(`window.entries = history.length; viewers[1].actions.first(); viewers[1].actions.play()`)
	b.await(`viewers[1].step >= 3`)
	b.expect("["+playing+`, history.length - entries <= 1, location.hash.startsWith("#`+slug+`-2/")]`, "010000,true,true")
}

func testAxis(b browser, _ *section) {
	const shown = `[...document.querySelectorAll(".axis + .figures figure")].filter((f) => f.offsetHeight).map((f) => f.className)`
	b.expect(shown, "linear,linear,linear")
	b.click(".axis input")
	b.expect(shown, "log,log,log")
	b.expect(`[...document.querySelectorAll("th")].filter((th) => th.textContent === "range over seeds").length`, 1)
	b.expect(`document.querySelector("section:last-of-type dl").textContent.includes("TD(λ)")`, true)
}

func testSaving(b browser, s *section) {
	save := func(name string) []byte {
		b.click(fmt.Sprintf(`[download=%q], [data-save=%[1]q]`, name))
		for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if file, _ := os.ReadFile(filepath.Join(b.downloads, name)); len(file) > 0 {
				return file
			}
		}
		b.t.Fatalf("%s was not saved", name)
		return nil
	}
	b.expect(`[...document.querySelectorAll("table")].every((t) => t.parentNode.nextElementSibling.querySelectorAll("a[download]").length === 2)`, true)
	b.expect(`document.querySelectorAll("figure [data-save]").length`, 2*(6*3+6))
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
	for _, width := range []int{1280, 360} {
		b.check(b.driver.resize(width, 800))
		b.expect(`document.documentElement.scrollWidth <= innerWidth`, true)
		b.expect(`(() => {
			const board = document.querySelector(".board").getBoundingClientRect();
			return [...viewers[0].root.querySelectorAll(".card")].map((c) => c.getBoundingClientRect())
				.every((c) => c.width > 20 && c.left >= board.left && c.right <= board.right && c.bottom <= board.bottom);
		})()`, true)
	}
	// The first screen has the overview, with the best agent's rate and interval, and a sign of more.
	b.await(`!document.querySelector("#overview .more").hidden`)
	b.expect(`document.querySelector("nav").offsetHeight < 60`, true)
	b.expect(`(() => {
		const best = document.querySelector("#overview td b").parentNode, box = best.getBoundingClientRect();
		return box.right < innerWidth && box.bottom < innerHeight && /^\d+\.\d–\d+\.\d%$/.test(best.querySelector("small").textContent);
	})()`, true)
	b.run(`document.querySelector("#overview .scroll").scrollLeft = 9999`)
	b.await(`document.querySelector("#overview .more").hidden`)
	// At the far end of a table, its rows' names are on top, and leave room for the figures.
	b.expect(`[...document.querySelectorAll("section > .scroll")].every((table) => {
		table.scrollIntoView({ block: "center" });
		table.scrollLeft = 9999;
		const name = table.querySelector("tbody th"), box = name.getBoundingClientRect();
		return box.left >= 0 && box.right < innerWidth / 2 && name.contains(document.elementFromPoint(box.right - 2, box.top + 2));
	})`, true)
	// A plot's text is 9 points, or 12 pixels, at its natural width.
	b.expect(`[...document.images].every((image) => !image.offsetHeight || 12 * image.width / image.naturalWidth >= 11)`, true)
}
