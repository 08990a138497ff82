// Package planner searches for a line of play with the value network's help, from the player's view alone. Its work
// is counted in positions valued, so results repeat. The first line is always found, whatever is left.
//
// Once all is known, it searches for the most cards home with a thirty-second of the budget that is left. If that
// finds no win, and the deadlock test does not rule one out, the rest goes to the solver, which its network guides and
// which is told to favour wins over proofs; or else to its own beam.
//
// While cards are unseen, it searches as far as the next draw. That search is soon exhausted, so most of the work goes
// to a race of the eight best lines. Each is played on for two turns, and one more each time that the budget doubles
// from 150,000, on the same samples of the unseen cards, and drops out once it is unlikely to come out ahead. In the
// last ten turns they are played to the end. The turns share seven eighths of the budget, or a sixteenth before a
// redeal, which leaves most of the game to play with all known.
package planner
