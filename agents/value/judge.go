package value

import (
	"fmt"
	"math"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// A Judge values the positions of its tree with an evaluator, for one goroutine. With a
// network of [AlgoSearch] its values are the same on every machine.
type Judge struct {
	Net Evaluator
	macro.Tree
	// Calls counts the positions valued.
	Calls int
	// Err is the evaluator's first failure. While it is set, the evaluator is not asked, and every value is [Judge.Final].
	Err error

	batch Batch
	// values has those of the positions that have been added, and asked the indices of those in the batch.
	values []Value
	asked  []int
	// The memory of Pick.
	choices []macro.Choice
}

// Reset makes v the root of a tree of the kind that the evaluator needs, and returns its position.
func (j *Judge) Reset(v *engine.View) macro.Position {
	j.forget()
	switch net, ours := j.Net.(*Net); {
	case !ours:
		return j.ResetShown(v)
	case net.sparse != nil:
		return j.ResetConcrete(v)
	}
	return j.Tree.Reset(v)
}

// Gathers returns how many positions a search should gather, if it can, before it asks for their values.
func (j *Judge) Gathers() int {
	const worthACall = 512 // of a tensor library
	if _, ours := j.Net.(*Net); ours {
		return 1
	}
	return worthACall
}

// Final returns the value of a game that ends in p.
func (j *Judge) Final(p *macro.Position) Value {
	net, ours := j.Net.(*Net)
	return final(&j.Tree, p, !ours || net.pooled != nil)
}

// Add adds a position to those that [Judge.Values] will value together.
func (j *Judge) Add(p *macro.Position) {
	j.Calls++
	if j.values = append(j.values, j.Final(p)); !j.Won(p) {
		j.asked, j.batch.positions = append(j.asked, len(j.values)-1), append(j.batch.positions, *p)
	}
}

// Values returns the values of the positions that have been added since it was last called, until the
// next is added. A chance of a win is 1 only where the game is won.
func (j *Judge) Values() []Value {
	j.batch.tree, j.batch.features = &j.Tree, nil
	if len(j.asked) > 0 && j.Err == nil {
		j.Err = j.ask()
	}
	values := j.values
	j.forget()
	return values
}

// forget drops the positions that have been added.
func (j *Judge) forget() {
	j.values, j.asked, j.batch.positions = j.values[:0], j.asked[:0], j.batch.positions[:0]
}

func (j *Judge) ask() error {
	values, err := j.Net.Evaluate(&j.batch)
	if err != nil {
		return fmt.Errorf("the network failed: %w", err)
	}
	if len(values) != len(j.asked) {
		return fmt.Errorf("the network gave %d values for %d positions", len(values), len(j.asked))
	}
	for _, v := range values {
		if !(math.Abs(float64(v.Score())) <= math.MaxFloat32) {
			return fmt.Errorf("the network gave the value %v, but must give finite numbers", v.Score())
		}
		if v.Win < 0 || v.Win > 1 {
			return fmt.Errorf("the network gave %v as the chance of a win", v.Win)
		}
	}
	for i, v := range values {
		v.Win = min(v.Win, almost)
		j.values[j.asked[i]] = v
	}
	return nil
}

// Value returns the estimate for one position. None may have been added.
func (j *Judge) Value(p *macro.Position) Value {
	j.Add(p)
	return j.Values()[0]
}

// Pick plays in p the first of its choices that wins, or else that has the highest score, and returns it. It
// reports false if p has no choice.
func (j *Judge) Pick(p *macro.Position) (macro.Choice, bool) {
	j.choices = j.choices[:0]
	for choice, next := range j.Choices(p) {
		j.choices = append(j.choices, choice)
		j.Add(next)
	}
	values := j.Values()
	if len(values) == 0 {
		return macro.Choice{}, false
	}
	best := j.choices[Best(values)]
	j.Play(p, p, best)
	return best, true
}

// Describe returns what a [Net] of [AlgoSearch] would read of a position, until the next is described or valued.
func (j *Judge) Describe(p *macro.Position) []uint16 { return j.batch.encoder.Encode(&j.Tree, p) }

// Features returns what a [Net] read of the last position valued, until the next, for
// a learner to train on. A won game has none.
func (j *Judge) Features() []uint16 { return j.batch.features }
