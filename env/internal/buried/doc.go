// Package buried describes what lies deep in the piles, which the dense tensor only counts. It is made for games
// with no stock, whose cards move singly and whose spaces stay empty, and it takes every game for one of those.
//
// It adds 32 planes to each pile's row. Package grouped says what the waves and the dig are.
//
//   - The run: how hard the other copies of its top card and its head are to get at, and whether the top card
//     is the only free parent of its kind, or has just one.
//   - The waves: how soon the head and the bottom card can leave. For a top card that can go home, how the waves
//     differ without it, and whether cards are then stuck. That one move is as far as anything looks ahead.
//   - The dig: the cards that it clears and sends home, the kinds of free parent that it gains, the heads that it
//     unblocks, and the rank at which it stops.
//   - The first buried card: its rank, how near its foundation is, and its parents, equals and children.
//   - All the buried cards: how many, how urgent and how scarce they are, the wanted parents among them, and what
//     lies under a King.
//
// The global row gains the waves' total, whether any card is stuck, and the number of kinds of free parent.
package buried
