package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/analyze"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/nn/sparsenet"
	"github.com/patience/patience/model"
)

// quick spares the solver most of its time.
var quick = Options{Nodes: 2000}

// awkward is a label that must stay text wherever it is shown.
const awkward = `</script><b>=|&%_"`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// evaluate writes a run of the agents on Thieves of Egypt to dir. Its last agent
// has the given label, if any.
func evaluate(t *testing.T, dir string, seed uint64, label string, specs ...string) {
	t.Helper()
	suite := eval.Suite{Game: must(engine.Load("thieves-of-egypt")), Deals: "shuffled", Split: deals.Validation, Seed: seed, Episodes: 20}
	for _, spec := range specs {
		suite.Agents = append(suite.Agents, must(agents.Open(suite.Game, spec)))
	}
	if label != "" {
		suite.Labels = map[string]string{specs[len(specs)-1]: label}
	}
	must(eval.Run(t.Context(), []eval.Suite{suite}, eval.Options{Out: dir, Workers: 1}))
}

// untrained returns the spec of an agent that gives scores, and loses to greedy.
func untrained(t *testing.T) string {
	t.Helper()
	game, net := must(engine.Load("thieves-of-egypt")), sparsenet.New(env.NumFeatures)
	net.Randomize(rand.New(rand.NewPCG(1, 0)))
	m, path := net.Model(env.FeatureVersion), filepath.Join(t.TempDir(), "untrained.safetensors")
	m.Algo, m.Game, m.RulesHash = value.AlgoTD, game.Name(), game.Hash()
	if err := m.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// writeTraining writes what the report reads of a training run.
func writeTraining(t *testing.T, dir string, seed int, lambda float64, rows string) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"run.json": fmt.Sprintf(`{"version":1,"game":"g","rules_hash":"h","algo":"td","deals":"shuffled","seed":%d,"steps":300,"finished":true,`+
			`"processor":"p","validation_seconds":[0.5]}`, seed),
		"config.toml": fmt.Sprintf("seed = %d\nalgo = 'td'\n[td]\nlambda = %v\nrate = 0.1\n", seed, lambda),
		"metrics.csv": "steps,seconds,episodes,train_win_rate,train_cards,val_win_rate,val_cards\n" + rows,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// sampleRuns returns a folder of an evaluation and three training runs.
func sampleRuns(t *testing.T) string {
	dir := t.TempDir()
	evaluate(t, filepath.Join(dir, "eval"), 0, awkward, untrained(t), "greedy")
	writeTraining(t, filepath.Join(dir, "td", "1"), 1, 0.8, "100,1,5,0,9,0.1,20\n200,2,9,0,9,,\n300,3,12,0,9,0.5,60\n")
	writeTraining(t, filepath.Join(dir, "td", "2"), 2, 0.8, "100,1,5,0,9,0.3,20\n300,3,12,0,9,0.7,60\n")
	writeTraining(t, filepath.Join(dir, "td", "3"), 1, 0.5, "100,1,5,0,9,0.2,20\n")
	return dir
}

func TestWritesAPageThatStandsAlone(t *testing.T) {
	dir, out := sampleRuns(t), filepath.Join(t.TempDir(), "r.html")
	if err := Write(t.Context(), out, []string{dir}, Options{Title: awkward, Nodes: quick.Nodes}); err != nil {
		t.Fatal(err)
	}
	html := must(os.ReadFile(out))
	for _, unwanted := range []string{`(src|href)="[^d#]`, `url\(`, `https?:`, regexp.QuoteMeta(awkward), "ZgotmplZ", regexp.QuoteMeta(dir)} {
		if found := regexp.MustCompile(unwanted).Find(html); found != nil {
			t.Errorf("the page holds %q", found)
		}
	}
	for _, row := range must(eval.Read(t.Context(), filepath.Join(dir, "eval"))).Rows {
		if cell := fmt.Sprintf("<b>%.1f%%</b>", 100*row.WinRate); !bytes.Contains(html, []byte(cell)) {
			t.Errorf("the page lacks %s for %s", cell, row.Agent)
		}
	}
	again := must(gather(t.Context(), []string{dir, filepath.Join(dir, "eval")}, quick))
	if again.Title = awkward; !bytes.Equal(must(again.render()), html) {
		t.Error("the same runs, one named twice, gave another page")
	}

	plots := must(filepath.Glob(filepath.Join(PlotsDir(out), "*.svg")))
	if len(plots) != 9 {
		t.Errorf("got plots %q", plots)
	}
	for _, path := range plots {
		if err := xml.Unmarshal(must(os.ReadFile(path)), new(struct{})); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		checkPNG(t, must(os.ReadFile(strings.TrimSuffix(path, "svg")+"png")))
	}
}

// checkPNG requires a whole picture with something on it, 95 mm wide at the 300 dpi that it states.
func checkPNG(t *testing.T, file []byte) {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(file)) // which checks each chunk's sum
	if err != nil {
		t.Fatal(err)
	}
	dark, size := 0, picture.Bounds().Size()
	for i := 0; i < size.X*size.Y; i += 7 {
		if r, _, _, _ := picture.At(i%size.X, i/size.X).RGBA(); r < 0x8000 {
			dark++
		}
	}
	if size.X != 1122 || dark < 100 || dark > size.X*size.Y/7/4 || !bytes.Contains(file, []byte("pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01")) {
		t.Errorf("the picture is %v with %d dark points, and begins %q", size, dark, file[:60])
	}
}

func TestOnlyRunsOnTheSameDealsShareASection(t *testing.T) {
	dir := t.TempDir()
	evaluate(t, filepath.Join(dir, "a"), 0, "", "greedy")
	evaluate(t, filepath.Join(dir, "b"), 0, "", "greedy", "random:thoughtful=true")
	evaluate(t, filepath.Join(dir, "c"), 1, "", "greedy")
	var got []string
	page := must(gather(t.Context(), []string{dir}, quick))
	if html := must(page.render()); !bytes.Contains(html, []byte("† Saw the stock")) {
		t.Error("the page does not explain its mark")
	}
	for _, s := range page.Sections {
		for _, e := range s.entrants {
			p := e.lead()
			got = append(got, fmt.Sprint(s.Slug, ": ", p.label(), ", notes ", len(s.Notes)))
			shares := e.atLeast(s.Game.NumCards())
			mean := -shares[0].Y
			for _, share := range shares {
				mean += share.Y
			}
			if shares[0].Y != 1 || shares[len(shares)-1].Y != p.WinRate || math.Abs(mean-p.MeanCards) > 1e-9 {
				t.Errorf("the cards home of %s disagree with its row: %v", p.Agent, shares)
			}
		}
	}
	if diff := cmp.Diff([]string{
		"thieves-of-egypt-shuffled: greedy, notes 1",
		"thieves-of-egypt-shuffled: greedy (b), notes 1",
		"thieves-of-egypt-shuffled: random:thoughtful=true †, notes 1",
		"thieves-of-egypt-shuffled-2: greedy, notes 0",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSamplesAreWhatTheirTitlesSay(t *testing.T) {
	dir := t.TempDir()
	evaluate(t, dir, 0, "value", "greedy", untrained(t))
	s := must(gather(t.Context(), []string{dir}, Options{Samples: 6, Nodes: quick.Nodes})).Sections[0]
	var groups []string
	for _, r := range s.Replays {
		groups = append(groups, r.Group)
		var won []bool
		for _, l := range r.Lines {
			won = append(won, l.End == runs.Won)
			if (l.Loss == nil) != (l.End == runs.Won) || r.Group == "Thrown games" && l.Loss.Verdict != analyze.Thrown {
				t.Errorf("%s: the loss of %s is %+v", r.Title, l.Agent, l.Loss)
			}
			if l.Loss != nil && len(r.Lines) == 2 && (l.Loss.Verdict == analyze.Thrown) == strings.Contains(r.Title, "no losing move") {
				t.Errorf("%s: the loss is %+v", r.Title, l.Loss)
			}
			if scored := len(l.Opinions) == len(strings.Fields(l.Moves)); scored != (l.Agent == "value") {
				t.Errorf("%s: %d opinions of %s; %s", r.Title, len(l.Opinions), l.Agent, l.Note)
			}
		}
		if want := map[string][]bool{"Wins": {true}, "Thrown games": {false}, "Other losses": {false}, "Disagreements": {true, false},
			"Disagreements with no losing move": {true, false}}[r.Group]; !slices.Equal(won, want) {
			t.Errorf("%s: won %v", r.Title, won)
		}
	}
	if got := slices.Compact(groups); !slices.Equal(got, []string{"Thrown games", "Disagreements", "Disagreements with no losing move", "Wins", "Other losses"}) {
		t.Errorf("got groups %v", got)
	}

	// Scores from any but the agent that played would mislead.
	value := s.Players[1]
	changed, absent := *value.spec, *value.spec
	changed.Model, absent.Spec = &model.Info{Hash: "other"}, "absent.safetensors"
	for want, ask := range map[string]func() ([]opinion, string){
		"model has changed":   func() ([]opinion, string) { return s.ask(t.Context(), &changed, value.losses[0]) },
		"could not be opened": func() ([]opinion, string) { return s.ask(t.Context(), &absent, value.losses[0]) },
		"played differently":  func() ([]opinion, string) { return s.ask(t.Context(), value.spec, s.Players[0].wins[0]) },
	} {
		if opinions, note := ask(); opinions != nil || !strings.Contains(note, want) {
			t.Errorf("got %d opinions and %q, want %q", len(opinions), note, want)
		}
	}
}

func TestOpinionKeepsTheBestAndThePlayed(t *testing.T) {
	why := agents.Explanation{Scores: []float64{0.1, math.NaN(), 0.3, 0.4, 0.5, 0.6, 0.77777}}
	for pile := range engine.Place(len(why.Scores)) {
		why.Moves = append(why.Moves, engine.NewMove(pile, engine.Foundation, 1))
	}
	want := opinion{Moves: "t7-f t6-f t5-f t4-f t1-f", Scores: []float64{0.778, 0.6, 0.5, 0.4, 0.1}}
	if diff := cmp.Diff(want, newOpinion(why, why.Moves[0])); diff != "" {
		t.Error(diff)
	}
}

func TestSeedsOfOneMethodAreAveraged(t *testing.T) {
	_, rows := must(gather(t.Context(), []string{filepath.Join(sampleRuns(t), "td")}, quick)).Trainings[0].Sheet().Shown()
	if diff := cmp.Diff([][]string{
		{"td lambda=0.8", "60.0%", "50.0–70.0%", "2", "300", "2.5"}, {"td lambda=0.5", "20.0%", "", "1", "300", "1"},
	}, rows); diff != "" {
		t.Error(diff)
	}
}

func TestSecondsStandSideBySideOnlyIfTheyCompare(t *testing.T) {
	dir := filepath.Join(sampleRuns(t), "td")
	other := filepath.Join(dir, "3", "run.json")
	must(0, os.WriteFile(other, bytes.Replace(must(os.ReadFile(other)), []byte(`"p"`), []byte(`"q"`), 1), 0o644))
	describe := func(o Options) (sections []string) {
		for _, s := range must(gather(t.Context(), []string{dir}, o)).Trainings {
			columns, _ := s.Sheet().Shown()
			sections = append(sections, fmt.Sprintf("%s: %d plots, %d columns, %s", s.Slug, len(s.Figures), len(columns), columns[len(columns)-1].Title))
		}
		return sections
	}
	if diff := cmp.Diff([]string{
		"learning-g-shuffled: 4 plots, 5 columns, steps",
		"learning-g-shuffled-3: 6 plots, 5 columns, seconds", "learning-g-shuffled: 6 plots, 6 columns, seconds",
	}, append(describe(Options{}), describe(Options{Apart: []string{filepath.Dir(other)}})...)); diff != "" {
		t.Error(diff)
	}
}

func TestSparseMetricsStillPlot(t *testing.T) {
	for rows, figures := range map[string]int{
		"":                                   0,
		"0,0,0,0,0,0,0\n":                    3,
		"5,1,1,0.5,9,,\n5,1,2,0.6,9,,\n":     6,
		"1e300,1,1,,,-1,1\n7,1e-9,1,,,9,0\n": 5,
	} {
		dir := t.TempDir()
		writeTraining(t, dir, 0, 0, rows)
		p := must(gather(t.Context(), []string{dir}, quick))
		if _, err := p.render(); err != nil || len(p.figures()) != figures {
			t.Errorf("%q: %d figures, %v", rows, len(p.figures()), err)
		}
	}
}

func TestBadRunsWriteNothing(t *testing.T) {
	dir := t.TempDir()
	later, cut := filepath.Join(dir, "later"), filepath.Join(dir, "cut")
	writeTraining(t, later, 0, 0, "")
	evaluate(t, cut, 0, "", "greedy")
	must(0, os.WriteFile(filepath.Join(later, "run.json"), []byte(`{"version":2,"seed":"new"}`), 0o644))
	must(0, os.Truncate(filepath.Join(cut, "episodes.jsonl"), 5000))
	out := t.TempDir()
	for dir, want := range map[string]string{
		later: "run.json: this release reads version 1, not 2", cut: "unfinished", out: "holds no run", "absent": "absent: ",
	} {
		if err := Write(t.Context(), filepath.Join(out, "r.html"), []string{dir}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if files := must(os.ReadDir(out)); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}

func TestScreenedDealsAreLabelledOnThePageAndInThePlots(t *testing.T) {
	dir, game := t.TempDir(), must(engine.Load("thirty-nine-steps-mini"))
	suite := eval.Suite{Game: game, Deals: "screened", Split: deals.Validation, Episodes: 30, Agents: []agents.Factory{must(agents.Open(game, "heuristic"))}}
	row := must(eval.Run(t.Context(), []eval.Suite{suite}, eval.Options{Out: dir})).Rows[0]
	page := must(gather(t.Context(), []string{dir}, quick))
	html := string(must(page.render()))
	for _, want := range []string{fmt.Sprintf("<td>27.0%%</td><td>%.1f%%<", 100*row.GameWinRate), "is not the game"} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, f := range page.figures() {
		if labels := f.plot.X.Label.Text + f.plot.Y.Label.Text; !strings.Contains(labels, "27.0% of shuffles") {
			t.Errorf("%s has the labels %q", f.Title, labels)
		}
	}
}
