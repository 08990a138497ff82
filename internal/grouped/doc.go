// Package grouped describes a position by the several hundred features that the value network reads. All are
// relations between cards, so they are the same for every suit and have a meaning under any rules. There is a group for:
//
//   - each pile: of each card that must leave it, its rank and depth, how near a parent is, how far it is from
//     its foundation, and the lower cards that it covers; and the frozen cards on top;
//   - each suit: its foundations, and where each of its cards lies and how deep;
//   - each key (the cards that share their parents), unless building is by suit: supply against demand, on top,
//     near the top, in all, and in the stock;
//   - the waste, and the cards to come in a known order: as for a pile. Where any card fills a space, also the
//     number of runs that the tableau must hold to get at each waste card;
//   - the position: foundations, stock, waste and spaces.
//
// Where runs move, or cards will be drawn in a known order, a forecast adds each card's outcome. It goes once
// through those cards and counts spare parents, as the deadlock test would if parents ran out; a card is out of
// reach while its child has no other parent.
//
// Where single cards build on any suit, spaces stay empty and no stock or waste is left, two counts take its place.
// A dig says how far each pile could be cleared with the parents that are spare now. Waves say how soon each card
// can leave in the deadlock test's easier game. None of the three plays a move or compares choices.
package grouped
