package value

import (
	"math"

	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/poolnet"
)

// A Value is what may be expected of a position, when the network plays on from it.
type Value struct {
	Win   float32 // the chance of a win
	Cards float32 // the share of all of the game's cards that end at home
	// Freed is the share that end at home or loose, as package macro has it. A network of
	// [AlgoTD] leaves it at zero.
	Freed float32
}

// Score ranks positions. Cards count as well as the win, so that play has an aim
// in games that are nearly always lost.
func (v Value) Score() float32 { return v.Win + v.Cards + v.Freed }

// Merit is the score, except that a game that is won comes before all others on any scale.
func (v Value) Merit() float32 {
	if v.Win == 1 {
		return math.MaxFloat32
	}
	return v.Score()
}

// Best returns the index of the first value of the highest [Value.Merit]. There must be one.
func Best(values []Value) (best int) {
	for i, v := range values {
		if v.Merit() > values[best].Merit() {
			best = i
		}
	}
	return best
}

// almost is the highest chance of a win in a game that is not yet won.
const almost = 1 - 1.0/(1<<23)

// Scored returns the value of a position that an evaluator only ranks, on any scale. It has no chance of a win.
func Scored(score float32) Value { return Value{Cards: score} }

// Toward returns the value that lies a share of the way from v to other.
func (v Value) Toward(other Value, share float32) Value {
	return Value{v.Win + share*(other.Win-v.Win), v.Cards + share*(other.Cards-v.Cards), v.Freed + share*(other.Freed-v.Freed)}
}

// Heads is the number of outputs of a network of [AlgoSearch].
const Heads = poolnet.Heads

// Outputs returns what the network's heads would have to give for v to be the value of a
// position whose [Judge.Final] value is final: the chance of a win, and how much is gained
// of what is left to gain of each share.
func (v Value) Outputs(final Value) [Heads]float32 {
	gained := func(share, now float32) float32 {
		if now == 1 {
			return 1
		}
		return max(0, (share-now)/(1-now))
	}
	return [...]float32{v.Win, gained(v.Cards, final.Cards), gained(v.Freed, final.Freed)}
}

// gain is the inverse of [Value.Outputs]. The conversions rule out fusing, so all platforms agree.
func (v Value) gain(win, cards, freed float32) Value {
	return Value{win, v.Cards + float32((1-v.Cards)*cards), v.Freed + float32((1-v.Freed)*freed)}
}

// final returns the value of a game that ends in p, to an evaluator of which the freed cards count or not.
func final(tree *macro.Tree, p *macro.Position, freed bool) Value {
	cards := float32(tree.Root().NumCards())
	v := Value{Cards: float32(p.NumHome()) / cards}
	if freed {
		v.Freed = float32(p.NumHome()+p.NumLoose()) / cards
	}
	if tree.Won(p) {
		v.Win = 1
	}
	return v
}
