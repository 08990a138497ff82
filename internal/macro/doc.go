// Package macro generates the choices that matter in a position. It is the one generator of the agents, the learners
// and the solver, and knows only the rules. Users have its types from package agents/macro.
//
// A search needs only [Tree.Reset], [Tree.Choices] and [Tree.Line]. The rest describes positions to those who judge
// them, and gives easier trees to those who prove them lost. Where [Tree.Complete] holds, a game that can be won can be
// won by its choices, as argued below.
//
// A set of piles is a uint16 with pile i in bit i. A loop over one takes the lowest by counting zeros, and drops it
// by piles &= piles - 1.
//
// # Safe cards
//
// A set of cards is safe if every remaining copy of each can go home now, and every remaining card that could be built
// on one of them is in the set too. When a safe card can go home, no other move is tried.
//
// Take any winning line, and change it to send each safe card home as soon as it is on top, leaving out that card's
// later moves. Both copies have a foundation waiting, so neither takes the other's place. Only safe cards were ever
// built on it, and they are home instead. Everything else finds the same parents, no fewer spaces, and foundations at
// least as high, so the line still wins. The usual one-deck rule is not used: with two decks, sending one copy home can
// strand its twin.
//
// # Tallies
//
// Reversible moves move only the loose cards of a [Position], so they change neither the fixed cards nor the number of
// free parents of each kind. A tally keeps just those, with the foundations, waste and stock. All reversibly connected
// positions have the same tally, and every other move is a choice that can never be taken back.
//
//	    fixed   loose
//	t1  2♦ 9♠ | 8♥ 7♣     Where any suit builds, moving the 8♥ to the 9♦ leaves the tally as it is:
//	t2  K♣ 9♦ |           one Nine is free for an Eight, and one Seven for a Six.
//	t3  4♠ 8♣ |           Moving the 8♣ there is a choice: it uses up the Nine, and uncovers the 4♠.
//
// A choice is allowed if the counts leave a parent or a space for every loose card while the moved card is uncovered.
// The position before any real move shows that they do, so a loss in the tally game is a real loss. With run moves the
// converse holds too, since any card can be uncovered by one move to a free twin parent. With single cards it does not,
// so a win in the tally game counts only once real moves have played it.
//
// # Chains
//
// Where single cards build on any suit and spaces stay empty, the tally keeps more and is exact. Call a rank open if a
// card of it is on top of a pile; reversible moves do not change which are. A loose card is mobile if the rank above it
// is open and it is uncovered or under a mobile card. Only mobile cards can make reversible moves, and they can be put
// in any arrangement: work from the highest rank down, uncovering each card by way of the free parents below. The other
// loose cards are frozen, in a chain on a pile's top fixed card.
//
// A choice that covers or removes the last top card of a rank freezes cards as the player has arranged them. The search
// branches on which piles carry the new chains, but not on which suit lies where. Arrangements of different ranks are
// independent, so each rank keeps the set of arrangements still possible, and a card may go home if one of them has it
// on top; the others are then dropped. When a win is found, a pass backwards picks arrangements that serve to the end,
// and moves are made to match.
package macro
