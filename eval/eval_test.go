package eval_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/model"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func suite(game string, episodes int, specs ...string) eval.Suite {
	s := eval.Suite{Game: must(engine.Load(game)), Episodes: episodes}
	for _, spec := range specs {
		s.Agents = append(s.Agents, must(agents.Open(s.Game, spec)))
	}
	return s
}

// grid has two games, agents with different numbers of episodes, and the solver.
func grid() []eval.Suite {
	a, b := suite("thieves-of-egypt", 11, "random", "greedy"), suite("thirty-nine-steps-mini", 9, "greedy")
	a.EpisodesFor, b.Solver = map[string]int{"random": 4}, &solver.Options{Nodes: 500}
	return []eval.Suite{a, b}
}

// act is an agent with no memory.
type act func(*agents.Turn) engine.Move

func (act) Reset(uint64)                     {}
func (f act) Act(t *agents.Turn) engine.Move { return f(t) }

func own(name string, f act) agents.Factory {
	return agents.Factory{Name: name, New: func() agents.Agent { return f }}
}

func giveUp(*agents.Turn) engine.Move { return agents.GiveUp }

func sameResult(t *testing.T, want, got *eval.Result) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(eval.Row{}, "MsPerEpisode"), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("result (-want +got):\n%s", diff)
	}
}

func episodesPath(dir string) string { return filepath.Join(dir, "episodes.jsonl") }

// sameRows compares two run folders, timings aside.
func sameRows(t *testing.T, want, got string) {
	t.Helper()
	rows := func(dir string) string {
		return regexp.MustCompile(`"ms":[^,]*`).ReplaceAllString(string(must(os.ReadFile(episodesPath(dir)))), "")
	}
	if rows(want) != rows(got) {
		t.Errorf("the rows of %s differ from those of %s", got, want)
	}
}

func wantError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("error %v, want one like %q", err, pattern)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	var one, many bytes.Buffer
	want := must(eval.Run(t.Context(), grid(), eval.Options{Workers: 1, Record: &one}))
	sameResult(t, want, must(eval.Run(t.Context(), grid(), eval.Options{Workers: 7, Record: &many})))
	if one.String() != many.String() {
		t.Error("the records differ")
	}
}

func TestRowsAreWhatTheRecordedGamesReplayTo(t *testing.T) {
	s := suite("thieves-of-egypt", 20, "greedy", "random")
	var record bytes.Buffer
	result := must(eval.Run(t.Context(), []eval.Suite{s}, eval.Options{Record: &record, MaxSteps: 400}))

	source := must(deals.Open(s.Game, "shuffled", deals.Test, 0))
	var wins, cards, steps [2]int
	n := 0
	for r, err := range gamefile.Read("record", &record) {
		if err != nil {
			t.Fatal(err)
		}
		if r.Start != must(source.Deal(n/2)) || r.Agent != s.Agents[n%2].Name || r.Check() != nil || len(r.Moves) > 400 {
			t.Fatalf("game %d is not its agent's on test deal %d, within the limit", n, n/2)
		}
		end := must(r.Replay(nil))
		if end.Won() {
			wins[n%2]++
		}
		cards[n%2], steps[n%2] = cards[n%2]+end.Home(), steps[n%2]+len(r.Moves)
		n++
	}
	if n != 40 || wins[0] == 0 {
		t.Fatalf("%d games with %d wins by greedy", n, wins[0])
	}
	for i, row := range result.Rows {
		if row.Episodes != 20 || row.Wins != wins[i] || row.WinRate != float64(wins[i])/20 ||
			row.MeanCards != float64(cards[i])/20 || row.MeanSteps != float64(steps[i])/20 {
			t.Errorf("%+v, want %d wins, %d cards and %d steps", row, wins[i], cards[i], steps[i])
		}
	}
}

func TestOnlyAThoughtfulAgentSeesTheStock(t *testing.T) {
	for _, thoughtful := range []bool{false, true} {
		s, known := suite("thieves-of-egypt", 1), -1
		s.Agents = []agents.Factory{own("peek", func(turn *agents.Turn) engine.Move {
			known = len(turn.KnownStock())
			return agents.GiveUp
		})}
		s.Agents[0].Thoughtful = thoughtful
		result := must(eval.Run(t.Context(), []eval.Suite{s}, eval.Options{}))
		var text strings.Builder
		if err := result.Write(&text, "table"); err != nil {
			t.Fatal(err)
		}
		if (known != 0) != thoughtful || result.Rows[0].Thoughtful != thoughtful || strings.Contains(text.String(), "peek †") != thoughtful {
			t.Errorf("thoughtful %t: it knew %d cards, and the table is\n%s", thoughtful, known, &text)
		}
	}
}

func TestAFaultyAgentIsNamedAndTheEpisodesBeforeAreKept(t *testing.T) {
	for pattern, fault := range map[string]act{
		`panic at eval_test.go:\d+: runtime error: index out of range`: func(turn *agents.Turn) engine.Move { return turn.Moves(nil)[999] },
		`illegal move redeal$`: func(*agents.Turn) engine.Move { return engine.Redeal },
	} {
		s := suite("thieves-of-egypt", 50)
		bad := must(must(deals.Open(s.Game, "", deals.Test, 0)).Deal(6))
		bad.Do(engine.Draw)
		s.Agents = []agents.Factory{own("mine", func(turn *agents.Turn) engine.Move {
			switch {
			case turn.View == bad.View:
				return fault(turn)
			case len(turn.Waste()) == 0:
				return engine.Draw
			}
			return agents.GiveUp
		})}
		dir := t.TempDir()
		result, err := eval.Run(t.Context(), []eval.Suite{s}, eval.Options{Out: dir, Workers: 3})
		wantError(t, err, `^agent "mine" on deal shuffled/test/0/6 of thieves-of-egypt: move 2: `+pattern)
		if result.Rows[0].Episodes != 6 || !strings.HasPrefix(result.Notes[0], "Unfinished") {
			t.Errorf("the result so far is %+v", result)
		}
		_, err = eval.Read(t.Context(), dir)
		wantError(t, err, "unfinished, with 6 of 50 episodes")
	}
}

func TestShardsMergeIntoTheWholeRun(t *testing.T) {
	whole := t.TempDir()
	want := must(eval.Run(t.Context(), grid(), eval.Options{Out: whole}))
	// With 13, some shards hold no episode.
	for _, count := range []int{1, 3, 13} {
		var dirs []string
		for i := count; i > 0; i-- {
			dirs = append(dirs, t.TempDir())
			must(eval.Run(t.Context(), grid(), eval.Options{Out: dirs[len(dirs)-1], Shard: runs.Shard{Index: i, Count: count}}))
		}
		merged := t.TempDir()
		if err := runs.Merge(t.Context(), dirs, merged); err != nil {
			t.Fatal(err)
		}
		sameResult(t, want, must(eval.Read(t.Context(), merged)))
		sameRows(t, whole, merged)
	}
}

// A kill leaves the rows cut at some byte.
func TestResumingFromAnyCutGivesTheUnbrokenRun(t *testing.T) {
	whole := t.TempDir()
	var wantRecord bytes.Buffer
	want := must(eval.Run(t.Context(), grid(), eval.Options{Out: whole, Record: &wantRecord}))
	size := must(os.Stat(episodesPath(whole))).Size()
	firstRow := int64(bytes.IndexByte(must(os.ReadFile(episodesPath(whole))), '\n'))
	for _, cut := range []int64{0, 1, firstRow, firstRow + 1, size / 2, size - 900, size - 1, size} {
		dir := t.TempDir()
		if err := errors.Join(os.CopyFS(dir, os.DirFS(whole)), os.Truncate(episodesPath(dir), cut)); err != nil {
			t.Fatal(err)
		}
		var record bytes.Buffer
		sameResult(t, want, must(eval.Run(t.Context(), grid(), eval.Options{Out: dir, Resume: true, Record: &record})))
		sameRows(t, whole, dir)
		if record.String() != wantRecord.String() {
			t.Errorf("cut at %d: the record differs", cut)
		}
	}
}

func TestAnInterruptedRunResumes(t *testing.T) {
	want := must(eval.Run(t.Context(), grid(), eval.Options{}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts := eval.Options{Out: t.TempDir(), Resume: true, Workers: 1, Progress: func(done, _ int) {
		if done == 16 {
			cancel()
		}
	}}
	if _, err := eval.Run(ctx, grid(), opts); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v", err)
	}
	sameResult(t, want, must(eval.Run(t.Context(), grid(), opts)))
}

func TestAFolderHasOneWriter(t *testing.T) {
	suites := []eval.Suite{suite("thieves-of-egypt", 1, "greedy")}
	dir := t.TempDir()
	must(eval.Run(t.Context(), suites, eval.Options{Out: dir, Progress: func(int, int) {
		_, err := eval.Run(t.Context(), suites, eval.Options{Out: dir, Resume: true})
		wantError(t, err, "another run is using this folder")
	}}))
	_, err := eval.Run(t.Context(), suites, eval.Options{Out: dir})
	wantError(t, err, "already holds a run")

	suites[0].Agents[0].Model = &model.Info{Hash: "abc"}
	_, err = eval.Run(t.Context(), suites, eval.Options{Out: dir, Resume: true})
	wantError(t, err, "in that run the model of greedy on thieves-of-egypt is none, not abc")
}

func TestMemoryIsFlat(t *testing.T) {
	s := suite("thirty-nine-steps-mini", 20_000)
	s.Agents = []agents.Factory{own("idle", giveUp)}
	heap := map[int]int64{}
	must(eval.Run(t.Context(), []eval.Suite{s}, eval.Options{Out: t.TempDir(), Workers: 1, Progress: func(done, total int) {
		if done == 1000 || done == total {
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			heap[done] = int64(m.HeapAlloc)
		}
	}}))
	if grown := heap[20_000] - heap[1000]; grown > 4*19_000 {
		t.Errorf("19,000 more episodes hold %d more bytes", grown)
	}
}

func TestTheSolversBound(t *testing.T) {
	s := suite("thirty-nine-steps-mini", 60, "heuristic")
	s.Solver, s.EpisodesFor = &solver.Options{Nodes: 200}, map[string]int{eval.SolverName: 50}
	dir := t.TempDir()
	rows := must(eval.Run(t.Context(), []eval.Suite{s}, eval.Options{Out: dir})).Rows

	agentWon := map[int]bool{}
	for e, err := range must(runs.Open(dir)).Episodes() {
		if err != nil {
			t.Fatal(err)
		}
		agentWon[e.Deal] = agentWon[e.Deal] || e.Agent == 0 && e.End == runs.Won
	}
	source := must(deals.Open(s.Game, "", deals.Test, 0))
	verdicts := map[solver.Verdict]int{}
	winnable, won := 0, 0
	for i := range 50 {
		v := solver.Solve(t.Context(), must(source.Deal(i)), *s.Solver).Verdict
		if verdicts[v]++; v == solver.Winnable || agentWon[i] {
			winnable++
		}
		if agentWon[i] {
			won++
		}
	}
	if won == 0 || verdicts[solver.Unwinnable] == 0 {
		t.Fatalf("the sample shows nothing: %d wins, verdicts %v", won, verdicts)
	}
	if r := rows[0]; r.Episodes != 60 || r.Winnable != winnable || r.WinnableWon != won || r.Thoughtful {
		t.Errorf("%+v, want %d won of %d winnable", r, won, winnable)
	}
	if r := rows[1]; r.Episodes != 50 || r.Wins != verdicts[solver.Winnable] || r.Unwinnable != verdicts[solver.Unwinnable] || !r.Thoughtful {
		t.Errorf("%+v, want verdicts %v", r, verdicts)
	}
}

func TestEqualBoundsAreOneFigure(t *testing.T) {
	s := suite("thieves-of-egypt", 3, "greedy")
	s.Solver = &solver.Options{}
	notes := must(eval.Run(t.Context(), []eval.Suite{s}, eval.Options{})).Notes
	if text := strings.Join(notes, "\n"); !strings.Contains(text, "wins, 100.0% of these deals") {
		t.Error(text)
	}
}

func TestImportedGamesMakeTheSameRun(t *testing.T) {
	s := suite("thieves-of-egypt", 8, "greedy")
	played, imported := t.TempDir(), t.TempDir()
	want := must(eval.Run(t.Context(), []eval.Suite{s}, eval.Options{Out: played}))
	var games []*runs.Episode
	for e, err := range must(runs.Open(played)).Episodes() {
		games = append(games, must(e, err))
	}

	im := must(eval.NewImport(s, eval.Options{Out: imported}))
	wantError(t, im.Add(0, []engine.Move{engine.Draw, engine.Redeal}, 0), "deal shuffled/test/0/0 .*move 2: illegal move redeal")
	wantError(t, im.Add(0, make([]engine.Move, 1001), 0), "over the step limit")
	wantError(t, im.Add(8, nil, 0), "deal 8 is not among")
	for _, i := range []int{1, 0, 3} {
		if err := im.Add(i, games[i].Moves, 0); err != nil {
			t.Fatal(err)
		}
		wantError(t, im.Add(i, nil, 0), "is not among")
	}
	_, err := im.Close()
	wantError(t, err, "deal 2 was not played")
	wantError(t, im.Add(2, nil, 0), "closed")

	im = must(eval.NewImport(s, eval.Options{Out: imported, Resume: true}))
	first, end := im.Remaining()
	for _, e := range slices.Backward(games[first:end]) {
		if err := im.Add(e.Deal, e.Moves, e.Elapsed); err != nil {
			t.Fatal(err)
		}
	}
	sameResult(t, want, must(im.Close()))
	sameRows(t, played, imported)
}

func TestNotes(t *testing.T) {
	shuffled, built := suite("thirty-nine-steps", 1, "greedy"), suite("thirty-nine-steps", 1, "greedy")
	built.Deals = "winnable"
	built.Agents[0].Model = &model.Info{Deals: "winnable:easy", Split: "test", Teacher: "heuristic"}
	result := must(eval.Run(t.Context(), []eval.Suite{shuffled, built, suite("thieves-of-egypt", 1, "greedy")}, eval.Options{}))
	wantError(t, errors.New(strings.Join(result.Notes, "\n")),
		"^.*lost at the deal.*\n.*not the game's win rate.\n.*began with the games of heuristic.\nWarning: greedy may have been trained on 1 of these 1 deals.*$")
}

func TestBadArguments(t *testing.T) {
	for pattern, spoil := range map[string]func(*eval.Suite, *eval.Options){
		"no game":                         func(s *eval.Suite, _ *eval.Options) { s.Game = nil },
		"from 1 to 1000 agents":           func(s *eval.Suite, _ *eval.Options) { s.Agents = nil },
		"no New function":                 func(s *eval.Suite, _ *eval.Options) { s.Agents[0].New = nil },
		"no name":                         func(s *eval.Suite, _ *eval.Options) { s.Agents[0].Name = "" },
		`two agents are named "greedy"`:   func(s *eval.Suite, _ *eval.Options) { s.Agents = append(s.Agents, s.Agents...) },
		`did you mean "greedy"`:           func(s *eval.Suite, _ *eval.Options) { s.EpisodesFor = map[string]int{"gredy": 1} },
		"episodes, not -1":                func(s *eval.Suite, _ *eval.Options) { s.Episodes = -1 },
		"5 episodes .* pysol:1-4 holds 4": func(s *eval.Suite, _ *eval.Options) { s.Deals = "pysol:1-4" },
		"workers must be":                 func(_ *eval.Suite, o *eval.Options) { o.Workers = -1 },
		"step limit must be":              func(_ *eval.Suite, o *eval.Options) { o.MaxSteps = 1 << 30 },
		"a shard is I/N":                  func(_ *eval.Suite, o *eval.Options) { o.Shard = runs.Shard{Index: 3, Count: 2} },
		"only from a folder":              func(_ *eval.Suite, o *eval.Options) { o.Resume = true },
	} {
		s, opts := suite("thieves-of-egypt", 5, "greedy"), eval.Options{}
		spoil(&s, &opts)
		result, err := eval.Run(t.Context(), []eval.Suite{s}, opts)
		if wantError(t, err, pattern); result != nil {
			t.Errorf("%s: a result came with the error", pattern)
		}
	}
}

// BenchmarkRun gives the scaling over cores, and the cost of keeping a run.
func BenchmarkRun(b *testing.B) {
	suites := []eval.Suite{suite("thieves-of-egypt", 2000, "greedy")}
	for _, kept := range []bool{false, true} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("kept=%t/workers=%d", kept, workers), func(b *testing.B) {
				for b.Loop() {
					opts := eval.Options{Workers: workers}
					if kept {
						opts.Out = b.TempDir()
					}
					must(eval.Run(b.Context(), suites, opts))
				}
			})
		}
	}
}

func TestAGameThatWasCutShortIsNotKept(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, moves := suite("thieves-of-egypt", 1), 0
	s.Agents = []agents.Factory{own("slow", func(turn *agents.Turn) engine.Move {
		moves++
		cancel()
		return turn.Moves(nil)[0]
	})}
	if r, err := eval.Run(ctx, []eval.Suite{s}, eval.Options{}); !errors.Is(err, context.Canceled) || len(r.Rows) != 0 || moves != 1 {
		t.Errorf("after %d moves: %+v, %v", moves, r, err)
	}
}
