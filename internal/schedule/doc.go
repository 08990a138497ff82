// Package schedule decides a game whose spaces stay empty by putting its events in order, with package sat.
//
// There are no time steps. Each card leaves its place, which exposes the one beneath, and later goes home. A schedule
// is an order of those events in which:
//
//   - a card leaves after the one above it, and the waste is a stack;
//   - the nth copy of a card goes home after the nth of the rank below;
//   - a card that leaves has a free parent or goes straight home, and a card that moves is free itself. The free cards
//     of a rank are those exposed and not home, less their loose children;
//   - frozen cards have enough to hang from. While no card of a rank is free, each of its loose cards keeps a chain of
//     parents covered, down to a fixed card.
//
// Every line that wins gives a schedule, and the reason stands beside each condition. So if there is none, the game is
// lost. The conditions on frozen cards are too many to state, so each is added when a schedule breaks it. A schedule need
// not be playable: the macro tree is searched along it, and where that fails another is sought.
package schedule
