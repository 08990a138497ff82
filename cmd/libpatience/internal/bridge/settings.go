package bridge

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

// settings are the arguments that open an object.
type settings struct {
	Game       string      `json:"game"`
	Deals      string      `json:"deals"`
	Split      deals.Split `json:"split"`
	Pool       int         `json:"pool"`
	Shuffle    *bool       `json:"shuffle"`
	Mask       env.Mask    `json:"mask"`
	Reward     env.Reward  `json:"reward"`
	WinBonus   float64     `json:"win_bonus"`
	Gamma      float64     `json:"gamma"`
	MaxSteps   int         `json:"max_steps"`
	Thoughtful bool        `json:"thoughtful"`
	Lenient    bool        `json:"lenient"`
	NumEnvs    int         `json:"num_envs"`
	Workers    int         `json:"workers"`
	// Observation is "dense", "buried" or "cards".
	Observation string `json:"observation"`
	// Autoreset is "SameStep", "NextStep", "Disabled", or empty for a single environment.
	Autoreset string `json:"autoreset"`

	// These are for an evaluation.
	Name        string   `json:"name"`
	PlayVersion int      `json:"play_version"`
	Episodes    int      `json:"episodes"`
	Out         string   `json:"out"`
	Resume      bool     `json:"resume"`
	TrainedOn   []lesson `json:"trained_on"`

	// Model is the path of a network's file or run, or empty for the shipped one.
	Model string `json:"model"`

	// These are for recorded games, which are at Path, or else the lines of Records.
	Path           string `json:"path"`
	Records        string `json:"records"`
	WonOnly        bool   `json:"won_only"`
	AllowTestDeals bool   `json:"allow_test_deals"`
}

// config returns what s says of an environment of game, but for its deals.
func (s *settings) config(game *engine.Game) env.Config {
	return env.Config{
		Game: game, Shuffle: s.Shuffle != nil && *s.Shuffle, InOrder: s.Shuffle != nil && !*s.Shuffle,
		Mask: s.Mask, Reward: s.Reward, WinBonus: s.WinBonus, Gamma: s.Gamma, MaxSteps: s.MaxSteps,
		Thoughtful: s.Thoughtful, Lenient: s.Lenient, NextStepReset: s.Autoreset != "SameStep",
	}
}

// shape returns the shape of a batch of n positions of game.
func (s *settings) shape(game *engine.Game, n int) (shape, error) {
	o, err := newObserver(game, s.Observation)
	return shape{n, env.NewActionSpace(game).Len(), o}, err
}

// vector returns the environments that s describes, on the deals of seed.
func (s *settings) vector(seed uint64) (*env.Vector, shape, error) {
	game, err := engine.Load(s.Game)
	if err != nil {
		return nil, shape{}, err
	}
	c := s.config(game)
	if c.Deals, err = deals.Open(game, s.Deals, s.Split, seed); err == nil && s.Pool != 0 {
		c.Deals, err = deals.Pool(c.Deals, s.Pool)
	}
	if err != nil {
		return nil, shape{}, err
	}
	v, err := env.NewVector(c, s.NumEnvs, s.Workers)
	if err != nil {
		return nil, shape{}, err
	}
	shape, err := s.shape(game, s.NumEnvs)
	return v, shape, err
}
