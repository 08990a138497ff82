// Deals evaluates an agent on a source of its own: shuffles in which no King is in the way.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
)

// lowKings is an endless [deals.Source] of shuffles whose Kings have sunk to the bottom of their piles.
type lowKings struct {
	game *engine.Game
	seed uint64
}

func (s lowKings) Name() string                      { return "low-kings" }
func (s lowKings) Len() int                          { return 0 }
func (s lowKings) ID(index int) string               { return fmt.Sprintf("low-kings/%d/%d", s.seed, index) }
func (s lowKings) WithSeed(seed uint64) deals.Source { return lowKings{s.game, seed} }

func (s lowKings) Deal(index int) (engine.State, error) {
	pack := s.game.Pack(nil)
	rand.New(rand.NewPCG(s.seed, uint64(index))).Shuffle(len(pack), func(i, j int) { pack[i], pack[j] = pack[j], pack[i] })
	for i, rest := 0, pack; i < s.game.NumPiles(); i, rest = i+1, rest[s.game.Dealt(i):] {
		slices.SortStableFunc(rest[:s.game.Dealt(i)], func(a, b engine.Card) int { return b.Rank()/engine.King - a.Rank()/engine.King })
	}
	return s.game.Deal(pack)
}

func main() {
	game, err := engine.Load("thirty-nine-steps-mini")
	if err != nil {
		log.Fatal(err)
	}
	player, err := agents.Open(game, "value")
	if err != nil {
		log.Fatal(err)
	}
	result, err := eval.Run(context.Background(), []eval.Suite{
		{Game: game, Split: deals.Validation, Episodes: 200, Agents: []agents.Factory{player}},
		{Game: game, Source: lowKings{game: game}, Episodes: 200, Agents: []agents.Factory{player}},
	}, eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Rows {
		fmt.Printf("%s: won %d of %d\n", row.Deals, row.Wins, row.Episodes)
	}
}
