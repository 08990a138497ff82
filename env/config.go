package env

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/suggest"
)

// A Mask says which moves an environment offers.
type Mask string

// The masks.
const (
	// MaskUseful offers the moves of [History.Useful].
	MaskUseful Mask = "useful"
	// MaskLegal offers every legal move.
	MaskLegal Mask = "legal"
)

// ParseMask returns the mask of the given name.
func ParseMask(name string) (Mask, error) { return suggest.OneOf("mask", name, MaskUseful, MaskLegal) }

// Actions says what an environment's actions stand for.
type Actions string

// The kinds of action.
const (
	// ActionsOrdinary are the moves of the rules.
	ActionsOrdinary Actions = "ordinary"
	// ActionsMacro are the macro moves; see [Actions.Space].
	ActionsMacro Actions = "macro"
)

// ParseActions returns the kind of action of the given name. No name means [ActionsOrdinary].
func ParseActions(name string) (Actions, error) {
	return suggest.OneOf("actions", cmp.Or(name, string(ActionsOrdinary)), ActionsOrdinary, ActionsMacro)
}

// A Reward says what an environment pays for.
type Reward string

// The rewards.
const (
	// RewardCards pays 1/N for each of the N cards as it goes home.
	RewardCards Reward = "cards"
	// RewardWin pays 1 for winning.
	RewardWin Reward = "win"
	// RewardShaped pays 1 for winning, and γΦ′ − Φ at every step. Φ is the share
	// of the cards that are home, and 0 once the episode has terminated, so the
	// best policy is that of RewardWin (Ng, Harada and Russell, 1999).
	RewardShaped Reward = "shaped"
)

// ParseReward returns the reward of the given name.
func ParseReward(name string) (Reward, error) {
	return suggest.OneOf("reward", name, RewardCards, RewardWin, RewardShaped)
}

// A Config describes an environment. Only Game is required.
type Config struct {
	Game *engine.Game
	// Deals are Game's deals; a finite source is gone through again and again. The default is
	// the train split of "shuffled", with seed 0.
	Deals deals.Source
	// A finite source is played in order until a seed is given, and then in a random order of that
	// seed's. Shuffle has it in a random order from the start, that of seed 0. InOrder keeps it in
	// order, and a seed then only picks where to start, modulo its length.
	Shuffle, InOrder bool
	// Actions defaults to ActionsOrdinary.
	Actions Actions
	// Ways, unless it is 0, has ActionsMacro offer only so many of the ways in which one move can
	// freeze cards: those that bury least. A learner then has fewer actions to weigh.
	Ways int
	// Mask defaults to MaskUseful. With ActionsMacro it is always MaskLegal.
	Mask Mask
	// Reward defaults to RewardCards.
	Reward Reward
	// WinBonus is paid for a win on top of Reward.
	WinBonus float64
	// Gamma is the learner's discount. RewardShaped needs it.
	Gamma float64
	// MaxSteps truncates episodes, and counts actions. It defaults to DefaultMaxSteps.
	MaxSteps int
	// Thoughtful shows the player the stock's order.
	Thoughtful bool
	// Lenient makes an illegal action no error, but a step that moves nothing and
	// sets Info.Illegal, for learners that know nothing of masks.
	Lenient bool
	// NextStepReset makes a [Vector] reset a slot not in the step that ends its
	// episode but in the next, which ignores the slot's action and pays nothing.
	// In between, the slot's mask allows only ActionConcede.
	NextStepReset bool
}

// complete checks c and fills in its defaults.
func (c Config) complete() (Config, error) {
	var err error
	if c.Mask, err = ParseMask(string(cmp.Or(c.Mask, MaskUseful))); err != nil {
		return c, err
	}
	if c.Actions, err = ParseActions(string(c.Actions)); err != nil {
		return c, err
	} else if c.Actions == ActionsMacro {
		c.Mask = MaskLegal
	}
	if c.Reward, err = ParseReward(string(cmp.Or(c.Reward, RewardCards))); err != nil {
		return c, err
	}
	c.MaxSteps = cmp.Or(c.MaxSteps, DefaultMaxSteps)
	switch {
	case c.Game == nil:
		return c, errors.New("no game is given")
	case c.Shuffle && c.InOrder:
		return c, errors.New("the deals cannot be both shuffled and in order")
	case c.MaxSteps < 1 || c.MaxSteps > limit.EnvSteps:
		return c, fmt.Errorf("the step limit must be from 1 to %d, not %d", limit.EnvSteps, c.MaxSteps)
	case c.Ways < 0:
		return c, fmt.Errorf("the number of ways cannot be %d", c.Ways)
	case c.Ways > 0 && c.Actions != ActionsMacro:
		return c, errors.New("ways is for macro actions")
	case math.IsNaN(c.Gamma) || c.Gamma < 0 || c.Gamma > 1:
		return c, fmt.Errorf("gamma must be from 0 to 1, not %v", c.Gamma)
	case c.Reward == RewardShaped && c.Gamma == 0:
		return c, errors.New("the shaped reward needs gamma, the learner's discount")
	case math.IsNaN(c.WinBonus) || math.IsInf(c.WinBonus, 0):
		return c, fmt.Errorf("the win bonus must be finite, not %v", c.WinBonus)
	}
	if c.Deals == nil {
		c.Deals, err = deals.Open(c.Game, userfile.Shipped+"shuffled", deals.Train, 0)
		return c, err
	}
	first, err := c.Deals.Deal(0)
	if err != nil {
		return c, err
	}
	if !c.Game.IsDeal(&first) {
		return c, fmt.Errorf("the deals %s are not of %s", c.Deals.Name(), c.Game.Name())
	}
	return c, nil
}

// reward returns the pay for a step that took the cards at home from before to after.
func (c *Config) reward(before, after int, end End) float64 {
	var r float64
	switch c.Reward {
	case RewardCards:
		if after > before {
			r = float64(after-before) / float64(c.Game.NumCards())
		}
	case RewardShaped:
		if end.terminates() {
			after = 0
		}
		// The conversion forbids a fused multiply-add, so all platforms agree.
		r = (float64(c.Gamma*float64(after)) - float64(before)) / float64(c.Game.NumCards())
	case RewardWin:
	}
	if end == Won {
		r += c.WinBonus
		if c.Reward != RewardCards {
			r++
		}
	}
	return r
}
