package env_test

import (
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// A table is a small game written out by hand. The cards that it does not name
// make the stock, in ascending order.
type table struct {
	rules engine.Rules
	piles string // each bottom card first, with "|" between piles
}

// The rules that tables use.
var (
	oneSuit = engine.Rules{Decks: 1, Suits: []string{"clubs"}, Build: engine.AnySuit, Fill: engine.FillNone}
	singles = engine.Rules{Decks: 1, Build: engine.AnySuit, Fill: engine.FillAny}
	runs    = engine.Rules{Decks: 1, Build: engine.AnySuit, Fill: engine.FillKing, RunMoves: true}
)

func (tb table) deal() (*engine.Game, engine.Layout) {
	var l engine.Layout
	tb.rules.Name = "table"
	for text := range strings.SplitSeq(tb.piles, "|") {
		var pile []engine.Card
		for card := range strings.FieldsSeq(text) {
			pile = append(pile, must(engine.ParseCard(card)))
		}
		l.Tableau, tb.rules.Piles = append(l.Tableau, pile), append(tb.rules.Piles, len(pile))
	}
	g := must(engine.NewGame(tb.rules))
	l.Stock = g.Pack(nil)
	for _, c := range slices.Concat(l.Tableau...) {
		i := slices.Index(l.Stock, c)
		l.Stock = slices.Delete(l.Stock, i, i+1)
	}
	return g, l
}

func (tb table) env(c env.Config) *env.Env {
	var l engine.Layout
	c.Game, l = tb.deal()
	e := must(env.New(c))
	must(e.ResetTo(l))
	return e
}

// play steps through moves as game files write them, and returns the results.
func play(e *env.Env, moves string) []env.Result {
	var results []env.Result
	for text := range strings.FieldsSeq(moves) {
		results = append(results, must(e.Step(e.ActionSpace().Action(e.View(), must(engine.ParseMove(text))))))
	}
	return results
}

// offered lists the moves that the mask allows, sorted.
func offered(e *env.Env) string {
	var moves []string
	for _, a := range e.Actions(nil) {
		moves = append(moves, e.ActionSpace().Move(e.View(), a).String())
	}
	slices.Sort(moves)
	return strings.Join(moves, " ")
}
