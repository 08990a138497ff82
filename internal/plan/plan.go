// Package plan searches for a line of play with the value network's help, from the
// player's view alone.
package plan

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/valuenet"
)

func knob(n string, d int) int {
	if v, err := strconv.Atoi(os.Getenv(n)); err == nil {
		return v
	}
	return d
}

var (
	finalists = knob("K", 4)
	horizon   = knob("H", 6)
	turnWidth = knob("W", 8)
	hiddenPct = knob("P", 30)
	sure      = float32(knob("S", 990)) / 1000
)

// maxWidth bounds a beam's memory, to about 120 MB.
const maxWidth = 1 << 16

// A Planner plans one game at a time.
type Planner struct {
	judge  valuenet.Judge
	beam   beam
	lister macro.Lister
	rng    *rand.Rand
	budget int
	moves  []engine.Move
}

// New returns a planner that values about budget positions in a game, at most.
func New(net *valuenet.Net, budget int) *Planner {
	p := &Planner{judge: valuenet.Judge{Net: net}, budget: budget}
	p.beam.judge = &p.judge
	return p
}

// Reset begins a game.
func (p *Planner) Reset(seed uint64) {
	p.rng, p.judge.Calls = rand.New(rand.NewPCG(seed, 0)), 0
}

// Plan returns at most maxMoves moves from v, which end the game or draw an unseen
// card, and their value. They are valid until the next call.
func (p *Planner) Plan(v *engine.View, maxMoves int) ([]engine.Move, valuenet.Value) {
	if v.Hidden() == 0 {
		return p.planGame(v, maxMoves)
	}
	return p.planTurn(v, maxMoves)
}

// planGame plans to the end, with ever wider beams until one wins. The widths do not
// depend on the budget, so more of it can only find more.
func (p *Planner) planGame(v *engine.View, maxMoves int) ([]engine.Move, valuenet.Value) {
	b, best := &p.beam, valuenet.Value{Cards: -1}
	limit := math.MaxInt // the first beam is narrow, and must finish
	for width := 1; width <= maxWidth; width *= 4 {
		b.search(v, width, 1, maxMoves, limit)
		if len(b.ends) > 0 && b.ends[0].value.Score() > best.Score() {
			p.moves, best = b.line(p.moves[:0], v, b.ends[0].step), b.ends[0].value
		}
		if limit = p.budget; best.Win == 1 || !b.pruned || p.judge.Calls >= limit {
			break
		}
	}
	return p.moves, best
}

// planTurn plans as far as the next unseen card.
func (p *Planner) planTurn(v *engine.View, maxMoves int) ([]engine.Move, valuenet.Value) {
	b := &p.beam
	limit := p.judge.Calls + (p.budget*hiddenPct/100-p.judge.Calls)/v.Hidden()*2
	b.search(v, turnWidth, finalists, maxMoves, math.MaxInt)
	best := &b.ends[0]
	if best.value.Win < sure {
		best = p.compare(b.ends, limit)
	}
	p.moves = b.line(p.moves[:0], v, best.step)
	return p.moves, best.value
}

// compare returns the end that does best in rollouts on the same samples.
func (p *Planner) compare(ends []end, limit int) *end {
	sums := make([]float32, len(ends))
	for i := range ends {
		sums[i] = float32(knob("PR", 4)) * ends[i].value.Score()
	}
	for len(ends) > 1 && p.judge.Calls < limit {
		p.judge.Calls++
		sample := p.rng.Uint64()
		for i := range ends {
			s := ends[i].view.Sample(rand.New(rand.NewPCG(sample, 0)))
			sums[i] += p.rollout(&s).Score()
		}
	}
	best := 0
	for i := range ends {
		if sums[i] > sums[best] {
			best = i
		}
	}
	return &ends[best]
}

// rollout plays the network's choices until horizon unseen cards have been drawn.
func (p *Planner) rollout(s *engine.State) valuenet.Value {
	for draws := 0; ; {
		choices := p.lister.List(&s.View)
		if len(choices) == 0 {
			return valuenet.Final(&s.View)
		}
		choice := &choices[0]
		if len(choices) > 1 {
			choice = macro.Best(choices, func(c *macro.Choice) float32 {
				value, _ := p.judge.Value(&c.After)
				return value.Score()
			})
		}
		if choice.Blind() || s.Hidden() == 0 {
			if draws++; draws >= horizon {
				value, _ := p.judge.Value(&choice.After)
				return value
			}
		}
		for _, m := range choice.Moves {
			s.Do(m)
		}
	}
}
