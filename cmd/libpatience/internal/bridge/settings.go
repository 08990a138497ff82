package bridge

import (
	"cmp"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

// stepSettings say what a step shows and pays.
type stepSettings struct {
	Game        string      `json:"game"`
	Observation string      `json:"observation"`
	Actions     env.Actions `json:"actions"`
	Ways        int         `json:"ways"`
	Mask        env.Mask    `json:"mask"`
	Reward      env.Reward  `json:"reward"`
	WinBonus    float64     `json:"win_bonus"`
	Gamma       float64     `json:"gamma"`
	Thoughtful  bool        `json:"thoughtful"`
}

// config returns what s says of an environment of game.
func (s *stepSettings) config(game *engine.Game) env.Config {
	return env.Config{Game: game, Actions: s.Actions, Ways: s.Ways, Mask: s.Mask, Reward: s.Reward, WinBonus: s.WinBonus, Gamma: s.Gamma, Thoughtful: s.Thoughtful}
}

// shape returns the shape of a batch of n positions of game.
func (s *stepSettings) shape(game *engine.Game, n int) (shape, error) {
	kind, err := env.ParseObservation(cmp.Or(s.Observation, string(env.ObservationDense)))
	return shape{n, s.Actions.Space(game).Len(), kind.Space(game)}, err
}

// vectorSettings describe environments and their deals.
type vectorSettings struct {
	stepSettings
	Deals    string      `json:"deals"`
	Split    deals.Split `json:"split"`
	Pool     int         `json:"pool"`
	Shuffle  *bool       `json:"shuffle"`
	MaxSteps int         `json:"max_steps"`
	Lenient  bool        `json:"lenient"`
	NumEnvs  int         `json:"num_envs"`
	Workers  int         `json:"workers"`
	// Autoreset is "SameStep", "NextStep", "Disabled", or empty for a single environment.
	Autoreset string `json:"autoreset"`
}

// environments returns the environments that s describes, on the deals of seed.
func (s *vectorSettings) environments(seed uint64) (*environments, error) {
	game, err := engine.Load(s.Game)
	if err != nil {
		return nil, err
	}
	c := s.config(game)
	c.Shuffle, c.InOrder = s.Shuffle != nil && *s.Shuffle, s.Shuffle != nil && !*s.Shuffle
	c.MaxSteps, c.Lenient, c.NextStepReset = s.MaxSteps, s.Lenient, s.Autoreset != "SameStep"
	if c.Deals, err = deals.Open(game, s.Deals, s.Split, seed); err == nil && s.Pool != 0 {
		c.Deals, err = deals.Pool(c.Deals, s.Pool)
	}
	if err != nil {
		return nil, err
	}
	v, err := env.NewVector(c, s.NumEnvs, s.Workers)
	if err != nil {
		return nil, err
	}
	shape, err := s.shape(game, s.NumEnvs)
	return environmentsOf(v, shape, s.Autoreset), err
}
