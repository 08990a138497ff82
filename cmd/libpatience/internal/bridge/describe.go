package bridge

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// describeGame says what the observations, actions, ends and pictures of a game are.
func describeGame(game *engine.Game, kind env.Actions, space env.ObservationSpace) description {
	actions, dense, cards := kind.Space(game), env.NewDenseSpace(game), env.NewCardsSpace(game)
	var (
		names []string
		rows  [][2]int
	)
	for a := range actions.Len() {
		from, to := actions.Places(a)
		names, rows = append(names, actions.Name(a)), append(rows, [2]int{dense.Row(from), dense.Row(to)})
	}
	span := func(start, end int) [2]int { return [2]int{start, end} }
	sections := map[string][2]int{"unseen": span(cards.UnseenSection()), "redeals_left": span(cards.Len()-1, cards.Len())}
	for name, p := range map[string]engine.Place{"waste": engine.Waste, "stock": engine.Stock, "foundations": engine.Foundation} {
		sections[name] = span(cards.Section(p))
	}
	sections["tableau"] = span(0, sections["waste"][0])
	cardNames := make([]string, engine.CardLimit)
	for _, c := range game.Pack(nil) {
		cardNames[c] = c.String()
	}
	var ends []string
	for end := range env.GaveUp + 1 {
		ends = append(ends, end.String())
	}
	size := pictureSize(game)
	return description{
		"id": env.ID(game), "action_names": names, "action_rows": rows, "ends": ends, "picture": []int{size.Y, size.X, 3},
		"pile_planes": dense.PilePlanes(), "global_planes": dense.GlobalPlanes(),
		"piles": game.NumPiles(), "sections": sections, "card_names": cardNames, "cards": game.NumCards(),
		"tokens": map[string]int{
			"pad": env.TokenPad, "group": env.TokenGroup, "end": env.TokenEnd, "home": env.TokenHome, "loose": env.TokenLoose,
			"feature": env.TokenFeature, "size": env.ObservationFeatures.Space(game).Limit(),
		},
	}.with(space)
}

// with adds what an array of a space's observations is.
func (about description) with(space env.ObservationSpace) description {
	about["shape"], about["limit"] = space.Shape(), space.Limit()
	about["dtype"], _ = elementOf(space)
	return about
}
