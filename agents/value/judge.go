package value

import (
	"github.com/patience/patience/agents/internal/grouped"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/nn/sparsenet"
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

// A Judge values the positions of its tree with a network, for one goroutine. With a
// network of [AlgoSearch] its values are the same on every machine.
type Judge struct {
	Net *Net
	macro.Tree
	// Calls counts the positions valued.
	Calls int

	encoder  grouped.Encoder
	sparse   [env.MaxFeatures]uint16
	features []uint16
}

// Reset makes v the root of a tree of the kind that the network needs, and returns its position.
func (j *Judge) Reset(v *engine.View) macro.Position {
	if j.Net.sparse != nil {
		return j.ResetConcrete(v)
	}
	return j.Tree.Reset(v)
}

// Final returns the value of a game that ends in p.
func (j *Judge) Final(p *macro.Position) Value {
	cards := float32(j.Root().NumCards())
	v := Value{Cards: float32(p.NumHome()) / cards}
	if j.Net.pooled != nil {
		v.Freed = float32(p.NumHome()+p.NumLoose()) / cards
	}
	if j.Won(p) {
		v.Win = 1
	}
	return v
}

// Value returns the network's estimate for p. Its chance of a win is 1 only if p is won.
func (j *Judge) Value(p *macro.Position) Value {
	const almost = 1 - 1.0/(1<<23)
	j.Calls++
	final := j.Final(p)
	switch {
	case final.Win == 1:
		j.features = nil
		return final
	case j.Net.sparse != nil:
		j.features = env.Features(j.sparse[:0], p.View())
		out := j.Net.sparse.Forward(j.features)
		return final.gain(min(out[sparsenet.Win], almost), out[sparsenet.Share], 0)
	}
	j.features = j.encoder.Encode(&j.Tree, p)
	out := j.Net.pooled.Forward(j.features)
	return final.gain(min(sigmoid(out[0]), almost), sigmoid(out[1]), sigmoid(out[2]))
}

// Features returns what the network read of the last position valued, until the next, for
// a learner to train on. A won game has none.
func (j *Judge) Features() []uint16 { return j.features }
