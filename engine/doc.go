// Package engine holds the rules of play: cards, games, positions and moves. It
// knows nothing of rewards or tensors.
//
// A [Game] is a checked set of [Rules]. A [State] is a position of one, and a
// [View] is the part of a State that the player knows. Both are fixed-size
// values without pointers: a copy is a clone, and == compares positions.
//
// Piles count from 0 in code and from 1 in text.
package engine
