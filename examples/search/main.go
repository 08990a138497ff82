// Search is an agent of its own: it looks two macro moves ahead with the shipped value network.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/macro"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
)

// lookahead plays the choice after which the best next choice has the highest value.
type lookahead struct {
	judge value.Judge
	line  []engine.Move // the rest of the choices that it is playing
}

func (a *lookahead) Reset(uint64) { a.line = nil }

func (a *lookahead) Act(turn *agents.Turn) engine.Move {
	if len(a.line) == 0 {
		// Decide goes on choosing while a choice leaves open which suits are frozen where. To play
		// each choice's moves at once would settle that too early, and lose most wins of Thirty Nine Steps.
		root := a.judge.Reset(&turn.View)
		a.line = a.judge.Decide(nil, &root, func(p *macro.Position) (macro.Choice, bool) {
			choice, _, ok := a.search(p, 2)
			return choice, ok && a.judge.Play(p, p, choice)
		})
	}
	if len(a.line) == 0 {
		return agents.GiveUp
	}
	m := a.line[0]
	a.line = a.line[1:]
	return m
}

// search returns the best choice in p and its score, and whether p has any.
func (a *lookahead) search(p *macro.Position, depth int) (best macro.Choice, score float32, ok bool) {
	for _, choice := range a.judge.Candidates(nil, p) {
		var next macro.Position
		if !a.judge.Play(&next, p, choice) {
			continue
		}
		if s := a.score(&next, depth-1); !ok || s > score {
			best, score, ok = choice, s, true
		}
	}
	return best, score, ok
}

func (a *lookahead) score(p *macro.Position, depth int) float32 {
	// The tree ends at the draw of an unseen card, so the search cannot learn which it is.
	if depth == 0 || p.Blind() {
		return a.judge.Value(p).Score()
	}
	if _, score, ok := a.search(p, depth); ok {
		return score
	}
	return a.judge.Final(p).Score()
}

func main() {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		log.Fatal(err)
	}
	net, err := value.Shipped(game)
	if err != nil {
		log.Fatal(err)
	}
	mine := agents.Factory{Name: "lookahead", New: func() agents.Agent { return &lookahead{judge: value.Judge{Net: net}} }}
	suite := eval.Suite{Game: game, Split: deals.Validation, Episodes: 200, Agents: []agents.Factory{mine}}
	result, err := eval.Run(context.Background(), []eval.Suite{suite}, eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s won %d of %d\n", mine.Name, result.Rows[0].Wins, suite.Episodes)
}
