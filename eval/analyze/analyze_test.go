package analyze

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/smallgame"
)

func TestMain(m *testing.M) {
	smallgame.Seed(300)
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// With few nodes much stays unknown, and what is claimed must still be true.
func TestClaimsAgreeWithTryingEveryMove(t *testing.T) {
	verdicts := map[Verdict]int{}
	rapid.Check(t, func(t *rapid.T) {
		start := smallgame.Position(t, smallgame.Rules(t), 10)
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var records []*gamefile.Record
		for range 3 {
			r, s := &gamefile.Record{Start: start}, start
			for n := rng.IntN(30); len(r.Moves) < n && s.CanMove(); {
				legal := s.Moves(nil)
				r.Moves = append(r.Moves, legal[rng.IntN(len(legal))])
				s.Do(r.Moves[len(r.Moves)-1])
			}
			records = append(records, r)
		}
		nodes := rapid.SampledFrom([]int{2, 10, 100_000}).Draw(t, "nodes")
		d := &deal{}
		for _, r := range records {
			d.games = append(d.games, &Game{Record: r})
		}
		d.analyze(t.Context(), solver.Options{Nodes: nodes})
		if err := d.check(); err != nil {
			t.Fatal(err)
		}
		for _, g := range d.games {
			verdicts[g.Verdict]++
			if g.Verdict == Unknown && nodes > 10 {
				t.Fatalf("%v stays unknown from %d to %d", g.Moves, g.LastWinnable, g.FirstLost)
			}
			must(g.Replay(func(played int, s *engine.State) error {
				if played != g.FirstLost {
					return nil
				}
				if won, _ := smallgame.Exhaust(*s, 20_000); won {
					t.Fatalf("%v can still be won after %d moves", g.Moves, played)
				}
				return nil
			}))
		}
	})
	if len(verdicts) != 5 {
		t.Errorf("the cases had only the verdicts %v", verdicts)
	}
}

// miniRun returns the folder of a run on mini.
func miniRun(t *testing.T, episodes int) string {
	game, dir := must(engine.Load("thirty-nine-steps-mini")), t.TempDir()
	must(eval.Run(t.Context(), []eval.Suite{{
		Game: game, Split: deals.Validation, Episodes: episodes, Solver: &solver.Options{Nodes: 1},
		Agents: []agents.Factory{must(agents.Open(game, "greedy")), must(agents.Open(game, "heuristic"))},
	}}, eval.Options{Out: dir}))
	return dir
}

func TestFewLossesOfMiniStayUnknown(t *testing.T) {
	dir := miniRun(t, 40)
	a := must(Read(t.Context(), dir, Options{}))
	summaries := a.Summaries()
	if len(a.Games) != 80 || len(summaries) != 2 {
		t.Fatalf("%d games of %d agents", len(a.Games), len(summaries))
	}
	for _, s := range summaries {
		v := s.Verdicts
		if 20*v[Unknown] > s.Games-v[Won] || v[LostAtDeal] == 0 || v[Thrown] == 0 || s.Kinds[ToFoundation]+s.Kinds[BetweenPiles] != v[Thrown] || s.Blind > 0 {
			t.Errorf("%+v", s)
		}
	}
}

func TestWorkersChangeNothingAndTheWinsReplay(t *testing.T) {
	dir := miniRun(t, 6)
	var texts [2]bytes.Buffer
	var a *Analysis
	for i := range texts {
		a = must(Read(t.Context(), dir, Options{Workers: 1 + 2*i, Solver: solver.Options{Nodes: 5000}}))
		must(0, a.Write(&texts[i], "json"))
	}
	if diff := cmp.Diff(texts[0].String(), texts[1].String()); diff != "" {
		t.Error(diff)
	}
	var file bytes.Buffer
	must(0, a.WriteWins(&file))
	for r, err := range gamefile.Read("wins", &file) {
		if err != nil || r.Check() != nil || !*r.Won {
			t.Fatalf("%+v, %v", r, err)
		}
	}
}

// layout returns a game of mini's rules in which only the given cards are not home.
func layout(id, moves string, piles ...string) *gamefile.Record {
	game := must(engine.Load("thirty-nine-steps-mini"))
	p := engine.Position{Tableau: make([][]engine.Card, game.NumPiles())}
	for i, pile := range piles {
		for name := range strings.FieldsSeq(pile) {
			p.Tableau[i] = append(p.Tableau[i], must(engine.ParseCard(name)))
		}
	}
	for _, suit := range "CDH" {
		var home []engine.Card
		for _, rank := range "A23456789TJQK" {
			if name := string(rank) + string(suit); !strings.Contains(strings.Join(piles, " "), name) {
				home = append(home, must(engine.ParseCard(name)))
			}
		}
		p.Foundations = append(p.Foundations, home)
	}
	r := &gamefile.Record{Game: game, ID: id, Agent: "=me", Start: engine.State{View: must(game.View(p))}}
	for word := range strings.FieldsSeq(moves) {
		r.Moves = append(r.Moves, must(engine.ParseMove(word)))
	}
	return r
}

func TestEachVerdictInJSONAndCSV(t *testing.T) {
	// The Queen of clubs needs the King of hearts to get off her own Jack.
	piles := []string{"KC JC QC", "KH"}
	a := must(Records(t.Context(), []*gamefile.Record{
		layout("a", "t2-f", piles...),
		layout("b", "t1-t2 t1-f", piles...),
		layout("c", "", "QC KC"),
		layout("d", "t1-f", "KC"),
	}, Options{}))
	var text bytes.Buffer
	must(0, a.Write(&text, "json"))
	type game struct {
		ID, Verdict  string
		LastWinnable *int `json:"last_winnable"`
		FirstLost    *int `json:"first_lost"`
		Line         []string
	}
	var got struct{ Games []game }
	must(0, json.Unmarshal(text.Bytes(), &got))
	for i, g := range got.Games[:2] {
		if len(g.Line) != 5-2*i || i == 0 && g.Line[0] != "t1-t2" {
			t.Errorf("%s has the line %q", g.ID, g.Line)
		}
		got.Games[i].Line = nil
	}
	if diff := cmp.Diff([]game{
		{"a", "thrown", new(0), new(1), nil}, {"b", "unfinished", new(2), nil, nil},
		{"c", "lost_at_deal", nil, new(0), []string{}}, {"d", "won", new(1), nil, []string{}},
	}, got.Games); diff != "" {
		t.Error(diff)
	}
	if throw, _ := a.Games[0].Throw(); throw != (Throw{a.Games[0].Moves[0], ToFoundation, 35, 0}) {
		t.Errorf("the throw is %+v", throw)
	}
	text.Reset()
	must(0, a.Write(&text, "csv"))
	if want := "c,'=me,lost_at_deal,,0,,thirty-nine-steps-mini,,0,,,,"; !slices.Contains(strings.Split(text.String(), "\n"), want) {
		t.Errorf("no row is %q:\n%s", want, &text)
	}
}

func TestBadInput(t *testing.T) {
	good := []*gamefile.Record{layout("a", "", "QC KC")}
	for want, err := range map[string]error{
		"game 2: move 1: illegal move t1-f": second(Records(t.Context(), append(good, layout("b", "t1-f", "QC KC")), Options{})),
		`unknown agent "=mi"`:               second(Records(t.Context(), good, Options{Agents: []string{"=mi"}})),
		"not the folder of an evaluation":   second(Read(t.Context(), t.TempDir(), Options{})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Records(ctx, good, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled analysis gave %v", err)
	}
}

func second[T any](_ T, err error) error { return err }
