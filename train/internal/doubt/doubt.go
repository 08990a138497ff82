// Package doubt ends training games that are as good as won, so that time goes to the hard ones.
package doubt

import "math/rand/v2"

// playedOut is the share of games that never end early. They keep the network's confidence honest.
const playedOut = 0.1

// Enough draws the chance of a win above which a game ends, which is at least 1 - doubt. It is 1 for
// a game that is to be played out.
func Enough(rng *rand.Rand, doubt float64) float32 {
	if doubt == 0 || rng.Float64() < playedOut {
		return 1
	}
	return 1 - float32(doubt*rng.Float64())
}
