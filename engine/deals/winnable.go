package deals

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
)

// park is the chance, in percent, that a card comes back from its foundation
// onto a parent if one is free, which makes a tableau move to undo later.
const park = 85

// A level says how far a built deal strays from one that plays itself.
type level struct {
	// skew is the power to which each foundation's random rate is raised. The
	// more uneven the rates, the later the last Kings land, and so the higher.
	skew int
	// undo is the chance, in percent, of undoing a tableau move at each step.
	undo int
}

// levels holds the level of each winnable source. The values are part of
// the deals' definition, so they never change.
var levels = map[string]level{
	"winnable:easy":   {skew: 1, undo: 14},
	"winnable:medium": {skew: 2, undo: 25},
	"winnable:hard":   {skew: 3, undo: 40},
}

// winnable builds deals by playing backwards from the won game.
type winnable struct {
	stream
	level level
}

func newWinnable(s stream) (Source, error) {
	if s.game.StockSize() > 0 {
		return nil, fmt.Errorf("%s deals are for games with no stock, and %s has one; use shuffled", s.name, s.game.Name())
	}
	return winnable{s, levels[s.name]}, nil
}

func (s winnable) WithSeed(seed uint64) Source {
	s.seed = seed
	return s
}

func (s winnable) Deal(index int) (engine.State, error) { return s.build(index, nil) }

// build returns the deal at index. If line is not nil, it receives the moves
// that win the deal.
func (s winnable) build(index int, line *[]engine.Move) (engine.State, error) {
	var buf [engine.MaxCards]engine.Card
	pack := s.game.Pack(buf[:0])
	sorted, err := s.game.Deal(pack)
	if err != nil {
		return sorted, err
	}
	u := unwinder{rules: &sorted.View, dice: s.dice(index), line: line}
	for i := range s.game.NumPiles() {
		u.dealt[i] = s.game.Dealt(i)
		u.resize(i, 0)
	}
	u.unwind(pack, s.level)
	if line != nil {
		slices.Reverse(*line)
	}
	pack = pack[:0]
	for i := range s.game.NumPiles() {
		pack = append(pack, u.pile[i][:u.height[i]]...)
	}
	return s.game.Deal(pack)
}

// An unwinder plays a game backwards. A pile grows past its dealt height only by
// cards that lie on parents, and the move that laid such a card can always be
// undone, so every pile can end at its dealt height.
type unwinder struct {
	rules *engine.View
	dice  dice
	line  *[]engine.Move

	pile   [engine.MaxPiles][engine.MaxHeight]engine.Card
	height [engine.MaxPiles]int
	dealt  [engine.MaxPiles]int
	short  uint16 // the piles below their dealt height
	built  uint16 // the piles whose top card lies on a parent
}

// unwind takes every card of the pack off the foundations.
func (u *unwinder) unwind(pack []engine.Card, l level) {
	var (
		top      [engine.MaxDecks * engine.NumSuits]engine.Card
		rate     [len(top)]int
		n, total int
	)
	for _, c := range pack {
		if c.Rank() == engine.King {
			top[n], rate[n] = c, 1
			for base, i := 1+u.dice.below(16), 0; i < l.skew; i++ {
				rate[n] *= base
			}
			total += rate[n]
			n++
		}
	}
	for total > 0 {
		if u.built != 0 && u.dice.below(100) < l.undo {
			u.undoBuild(u.pick(u.built))
			continue
		}
		f := 0
		for r := u.dice.below(total); r >= rate[f]; f++ {
			r -= rate[f]
		}
		c, piles := top[f], u.room(0)
		if parents := u.parents(c); parents != 0 && u.dice.below(100) < park {
			piles = parents
		}
		u.put(u.pick(piles), c, engine.Foundation)
		if top[f]--; c.Rank() == engine.Ace {
			total, rate[f] = total-rate[f], 0
		}
	}
	for i := range u.height {
		for u.height[i] > u.dealt[i] {
			u.undoBuild(i)
		}
	}
}

// undoBuild sends a pile's top card, which lies on a parent, back to a short pile.
func (u *unwinder) undoBuild(from int) {
	if piles := u.room(1 << from); piles != 0 {
		c := u.pile[from][u.height[from]-1]
		u.resize(from, u.height[from]-1)
		u.put(u.pick(piles), c, engine.Place(from))
	}
}

// room returns the piles, other than except, that a card may land on. It spares
// those with a tableau move to undo while it can.
func (u *unwinder) room(except uint16) uint16 {
	piles := u.short &^ except
	if piles&^u.built != 0 {
		return piles &^ u.built
	}
	return piles
}

// put lays c on a pile, from which the forward game plays it to next.
func (u *unwinder) put(pile int, c engine.Card, next engine.Place) {
	u.pile[pile][u.height[pile]] = c
	u.resize(pile, u.height[pile]+1)
	if u.line != nil {
		*u.line = append(*u.line, engine.NewMove(engine.Place(pile), next, 1))
	}
}

func (u *unwinder) resize(pile, height int) {
	bit := uint16(1) << pile
	u.height[pile], u.short, u.built = height, u.short&^bit, u.built&^bit
	if height < u.dealt[pile] {
		u.short |= bit
	}
	if height > 1 && u.rules.Fits(u.pile[pile][height-1], u.pile[pile][height-2]) {
		u.built |= bit
	}
}

// parents returns the piles whose top card c fits on.
func (u *unwinder) parents(c engine.Card) (piles uint16) {
	for i, height := range u.height[:u.rules.NumPiles()] {
		if height > 0 && u.rules.Fits(c, u.pile[i][height-1]) {
			piles |= 1 << i
		}
	}
	return piles
}

// pick returns one of the piles, each as likely as any other.
func (u *unwinder) pick(piles uint16) int {
	for range u.dice.below(bits.OnesCount16(piles)) {
		piles &= piles - 1
	}
	return bits.TrailingZeros16(piles)
}
