// Package proof is the proof of loss that defines the "screened" deals, and the first that package deadlock tries.
//
// What it decides must never change, not even for the better: every screened deal would change with it. Golden tests
// in package deals hold it to that. A stronger proof belongs in package deadlock, which the deals do not import.
//
// It makes the game easier. A card that has once been on top stays a free parent for ever, for any number of children,
// and can go home from wherever it is. Once a pile has been emptied, every card that may fill a space can always move.
// With run moves, a card that lies on a parent can always move. A card that has left its place is never in the way again.
//
// Every card that real play takes from its place can be taken in the easier game too, by induction on the moves: its
// parent, its space, or the lower cards of its suit were reached before. No move of the easier game does harm, and a
// draw can always wait until nothing else can be done. So it is played greedily, and if a card is never reached, the
// position is lost. For a fair player, every unseen card counts as reached.
//
// Two decks leave one choice. The first copy of a card to go home needs one copy of each lower card, and the second
// needs both. Where that holds a copy back, the test tries each of the two as the first, and gives up after 256 plays.
//
// With no fill a King has no way out but home, so this includes the case that no order exists in which the Kings can go:
//
//	t1  5♥ K♣     bottom card first. The K♣ can leave only for home, after the 5♣,
//	t2  5♣ K♥     which is under the K♥, which waits for the 5♥. With one deck, this is lost.
package proof
