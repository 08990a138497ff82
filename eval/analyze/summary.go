package analyze

import (
	"slices"

	"github.com/patience/patience/engine"
)

// A Kind is a class of moves.
type Kind string

// The kinds of move.
const (
	ToFoundation Kind = "to_foundation"
	ToSpace      Kind = "to_space"      // from a pile or the waste to an empty pile
	FromWaste    Kind = "from_waste"    // onto a card of the tableau
	BetweenPiles Kind = "between_piles" // onto a card
	Draw         Kind = "draw"
	Redeal       Kind = "redeal"
)

// A Throw is the move that lost a game.
type Throw struct {
	Move engine.Move
	Kind Kind
	// Home and Unseen count the cards that were on the foundations before it, and those of
	// the stock that a fair player had yet to see. With none unseen, luck had no part in it.
	Home, Unseen int
}

// Throw returns the move that lost the game, or false if its verdict is not [Thrown].
func (g *Game) Throw() (Throw, bool) {
	if g.Verdict != Thrown {
		return Throw{}, false
	}
	s, m := g.Start, g.Moves[g.LastWinnable]
	for _, earlier := range g.Moves[:g.LastWinnable] {
		s.Do(earlier)
	}
	return Throw{m, kindOf(&s.View, m), s.Home(), s.Hidden()}, true
}

func kindOf(v *engine.View, m engine.Move) Kind {
	switch {
	case m == engine.Draw:
		return Draw
	case m == engine.Redeal:
		return Redeal
	case m.To() == engine.Foundation:
		return ToFoundation
	case v.Top(int(m.To())) == engine.NoCard:
		return ToSpace
	case m.From() == engine.Waste:
		return FromWaste
	}
	return BetweenPiles
}

// A Player is an agent on a game and a source of deals, each by its name.
type Player struct{ Game, Deals, Agent string }

func (g *Game) player() Player { return Player{g.Game.Name(), g.Deals, g.Agent} }

// A Summary counts a player's games.
type Summary struct {
	Player
	Games    int
	Verdicts map[Verdict]int
	// The rest are of the games that were thrown. Kinds counts them by the kind of the move, and
	// Blind those in which cards were unseen.
	Kinds map[Kind]int
	Blind int
	// Moves holds the number of each move from 1, and Home the cards home before it; both are sorted.
	Moves, Home []int
}

// Summaries returns one for each player, in the order of their first games.
func (a *Analysis) Summaries() []Summary {
	var list []Summary
	index := map[Player]int{}
	for i := range a.Games {
		g := &a.Games[i]
		if _, ok := index[g.player()]; !ok {
			index[g.player()] = len(list)
			list = append(list, Summary{Player: g.player(), Verdicts: map[Verdict]int{}, Kinds: map[Kind]int{}})
		}
		s := &list[index[g.player()]]
		s.Games++
		s.Verdicts[g.Verdict]++
		if t, ok := g.Throw(); ok {
			s.Kinds[t.Kind]++
			s.Blind += min(t.Unseen, 1)
			s.Moves, s.Home = append(s.Moves, g.FirstLost), append(s.Home, t.Home)
		}
	}
	for _, s := range list {
		slices.Sort(s.Moves)
		slices.Sort(s.Home)
	}
	return list
}
