package env

import (
	"strconv"

	"github.com/patience/patience/engine"
)

// An End says why an episode is over.
type End uint8

// The ways to end. StepLimit is a truncation, and the others are terminations.
const (
	// Playing is the End of an episode that goes on.
	Playing End = iota
	Won
	// NoMoves means that no move is legal.
	NoMoves
	// Stalled means that moves are legal, but that the useful mask allows none, or that none begins a macro move.
	Stalled
	StepLimit
	// GaveUp means that the player conceded, though the mask offered a move.
	GaveUp
)

// String returns "playing", "won", "no-moves", "stalled", "step-limit" or "gave-up".
func (e End) String() string {
	if e > GaveUp {
		return "End(" + strconv.Itoa(int(e)) + ")"
	}
	return [...]string{"playing", "won", "no-moves", "stalled", "step-limit", "gave-up"}[e]
}

func (e End) terminates() bool { return e != Playing && e != StepLimit }

// Info describes an episode so far. It does not name the deal, which would give
// the unseen cards away.
type Info struct {
	// Return sums the rewards, undiscounted.
	Return float64
	Steps  int
	// Cards counts the cards on the foundations.
	Cards int
	End   End
	// Illegal says that a lenient environment ignored the last action.
	Illegal bool
}

// A Result is what a step gives.
type Result struct {
	// Observation is the player's view; see [Env.View].
	Observation *engine.View
	Reward      float64
	// Terminated says that no reward can follow. Truncated says that the step limit
	// cut the episode short, so a learner should bootstrap. They are never both set.
	Terminated, Truncated bool
	Info                  Info
}
