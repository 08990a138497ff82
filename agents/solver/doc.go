// Package solver decides whether a position can be won when every card is known. It sees the stock's order, so its
// results bound what a fair player can do.
//
// The deadlock test of package proof comes first. Then these searches take turns, each turn longer than the last:
//
//	beam      finds wins, in the order of a value network
//	schedule  finds wins and losses where spaces stay empty, by seeking an order of events; see package schedule
//	tally     finds losses, and wins where macro moves are complete, by exhausting the game of package macro
//	exact     finds both, by exhausting the real game where tallies are not complete and could not refute it
//
// Each turn of the last keeps what is exhausted, and starts again in another order.
//
// A position that the beam values is one node, but takes up to ten times as long as others. The beam weighs the
// logarithm of the chance of a win, and spreads itself over different wastes or, with none, differently dug piles:
// lines that share those tend to fail together. Its network is the shipped one of the nearest built-in game, and no
// proof rests on it. A line is shortened by joining successive moves of the same cards.
//
// Each rule of a proof either keeps a win whenever there is one, or plays an easier game, whose loss implies the real
// game's. None assumes one deck. Positions are told apart by 126-bit fingerprints: among a billion, the chance that two
// share one is under 10⁻²⁰.
package solver
