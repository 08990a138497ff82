// Package heuristic scores a position as a weighted sum of named terms.
package heuristic

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// The terms, which the table below describes.
const (
	home = iota
	unevenHome
	breaks
	blockers
	buriedUrgent
	underKings
	lagging
	orphans
	movable
	playable
	variety
	firstSpace
	spaces
	stock
	stockLastPass
	waste
	wasteUrgent
	wasteBlockers
	wastePlayable
	redeals
	loose
	openKeys
	covers
	coversBlocked
	frozenPiles
	neededDepth
	nearestKing
	everyKing
	kingsHome
	secondHome
	numTerms
)

// terms gives each term's name and meaning, and the weight that tuning starts from.
// A card is urgent in inverse proportion to its distance from its foundation.
var terms = [numTerms]struct {
	name, meaning string
	start         float32
}{
	home:          {"home", "cards on the foundations", 0.5},
	unevenHome:    {"uneven_home", "cards home above the lowest foundation's next two", 0},
	breaks:        {"breaks", "tableau cards that lie on a card that is not their parent", -1},
	blockers:      {"blockers", "breaks that cover a lower card of their suit", -0.5},
	buriedUrgent:  {"buried_urgent", "for each break, the urgency of the most urgent card under it", -0.5},
	underKings:    {"under_kings", "cards under a King", -0.2},
	lagging:       {"lagging", "ranks by which cards are farther from home than the parent they lie on", 0},
	orphans:       {"orphans", "breaks and waste cards whose parents are all home or taken", -0.3},
	movable:       {"movable", "top runs whose head has a spare parent", 0.3},
	playable:      {"playable", "cards in the top runs that can go home", 0.2},
	variety:       {"variety", "distinct cards off the tableau, or breaking sequence, that have a spare parent", 0.1},
	firstSpace:    {"first_space", "whether a pile is empty", 0.5},
	spaces:        {"spaces", "empty piles", 0.3},
	stock:         {"stock", "cards in the stock, with a redeal left", -0.5},
	stockLastPass: {"stock_last_pass", "cards in the stock, with no redeal left", -0.5},
	waste:         {"waste", "cards in the waste", -0.8},
	wasteUrgent:   {"waste_urgent", "the summed urgency of the waste's cards, with no redeal left", -0.5},
	wasteBlockers: {"waste_blockers", "waste cards that cover a lower card of their suit, with no redeal left", -0.3},
	wastePlayable: {"waste_playable", "whether the waste's top card has a move", 0.3},
	redeals:       {"redeals", "redeals left", 5},
	loose:         {"loose", "cards that lie on a parent or in a space, at the top of a pile", 0},
	openKeys:      {"open_keys", "kinds of card that have a spare parent", 0.3},
	covers:        {"covers", "loose cards that are frozen or, where spaces carry runs, all of them", 0},
	coversBlocked: {"covers_blocked", "those on a pile that has a card above a lower one", 0},
	frozenPiles:   {"frozen_piles", "piles under a frozen card", -0.2},
	neededDepth:   {"needed_depth", "the digging to reach the cards that go home next", -0.1},
	nearestKing:   {"nearest_king", "the digging to send home the King that needs least", -0.2},
	everyKing:     {"every_king", "the same for the next King of each suit", 0},
	kingsHome:     {"kings_home", "Kings on the foundations", 0},
	secondHome:    {"second_home", "cards of which every copy is home", 0},
}

// Weights holds a weight for each term.
type Weights [numTerms]float32

// Line appends to dst the moves that the weights choose in v, and none if it has no choice.
func (w *Weights) Line(dst []engine.Move, tree *macro.Tree, v *engine.View) []engine.Move {
	root := tree.Reset(v)
	return tree.Greedy(dst, &root, func(_ macro.Choice, p *macro.Position) (score float32) {
		var m measure
		m.take(tree, p)
		for i, x := range &m.terms {
			score += float32(w[i] * x) // the conversion rules out fusing, so all platforms agree
		}
		return score
	})
}
