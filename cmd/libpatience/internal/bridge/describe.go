package bridge

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// describeGame says what the observations and actions of a game are.
func describeGame(game *engine.Game, o *observer) opened {
	actions := env.NewActionSpace(game)
	var (
		names []string
		rows  [][2]int
	)
	for a := range actions.Len() {
		from, to := actions.Places(a)
		names, rows = append(names, actions.Name(a)), append(rows, [2]int{o.dense.Row(from), o.dense.Row(to)})
	}
	span := func(start, end int) [2]int { return [2]int{start, end} }
	sections := map[string][2]int{"unseen": span(o.cards.UnseenSection()), "redeals_left": span(o.cards.Len()-1, o.cards.Len())}
	for name, p := range map[string]engine.Place{"waste": engine.Waste, "stock": engine.Stock, "foundations": engine.Foundation} {
		sections[name] = span(o.cards.Section(p))
	}
	sections["tableau"] = span(0, sections["waste"][0])
	cardNames := make([]string, engine.CardLimit)
	for _, c := range game.Pack(nil) {
		cardNames[c] = c.String()
	}
	shape, element, _ := o.describe()
	return opened{
		"id": env.ID(game), "shape": shape, "dtype": element, "action_names": names, "action_rows": rows,
		"pile_planes": o.dense.PilePlanes(), "global_planes": o.dense.GlobalPlanes(),
		"piles": game.NumPiles(), "sections": sections, "card_names": cardNames,
	}
}

// describeEnvironment adds to [describeGame] what is particular to an environment.
func describeEnvironment(game *engine.Game, o *observer) opened {
	var ends []string
	for end := range env.GaveUp + 1 {
		ends = append(ends, end.String())
	}
	about, size := describeGame(game, o), pictureSize(game)
	about["ends"], about["picture"] = ends, []int{size.Y, size.X, 3}
	return about
}
