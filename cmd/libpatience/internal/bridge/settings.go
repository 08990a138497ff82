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
	Shuffle    bool        `json:"shuffle"`
	Mask       env.Mask    `json:"mask"`
	Reward     env.Reward  `json:"reward"`
	WinBonus   float64     `json:"win_bonus"`
	Gamma      float64     `json:"gamma"`
	MaxSteps   int         `json:"max_steps"`
	Thoughtful bool        `json:"thoughtful"`
	Lenient    bool        `json:"lenient"`
	NumEnvs    int         `json:"num_envs"`
	Workers    int         `json:"workers"`
	// Autoreset is "SameStep", "NextStep", "Disabled", or empty for a single environment.
	Autoreset string `json:"autoreset"`

	// These are for an evaluation.
	Name        string `json:"name"`
	PlayVersion int    `json:"play_version"`
	Episodes    int    `json:"episodes"`
	Out         string `json:"out"`
	Resume      bool   `json:"resume"`
}

// vector returns the environments that s describes, on the deals of seed.
func (s *settings) vector(seed uint64) (*env.Vector, shape, error) {
	c := env.Config{
		Shuffle: s.Shuffle, Mask: s.Mask, Reward: s.Reward, WinBonus: s.WinBonus, Gamma: s.Gamma, MaxSteps: s.MaxSteps,
		Thoughtful: s.Thoughtful, Lenient: s.Lenient, NextStepReset: s.Autoreset != "SameStep",
	}
	var err error
	if c.Game, err = engine.Load(s.Game); err == nil {
		c.Deals, err = deals.Open(c.Game, s.Deals, s.Split, seed)
	}
	if err == nil && s.Pool != 0 {
		c.Deals, err = deals.Pool(c.Deals, s.Pool)
	}
	if err != nil {
		return nil, shape{}, err
	}
	v, err := env.NewVector(c, s.NumEnvs, s.Workers)
	return v, shape{s.NumEnvs, env.NewDenseSpace(c.Game).Len(), env.NewActionSpace(c.Game).Len()}, err
}

// describe answers the request that opened an object.
func describe(handle int64, c env.Config) opened {
	dense, actions := env.NewDenseSpace(c.Game), env.NewActionSpace(c.Game)
	var (
		names, ends []string
		rows        [][2]int
	)
	for a := range actions.Len() {
		from, to := actions.Places(a)
		names, rows = append(names, actions.Name(a)), append(rows, [2]int{dense.Row(from), dense.Row(to)})
	}
	for end := range env.StepLimit + 1 {
		ends = append(ends, end.String())
	}
	size := pictureSize(c.Game)
	return opened{
		"handle": handle, "id": env.ID(c.Game), "ends": ends, "picture": []int{size.Y, size.X, 3},
		"shape": []int{dense.Rows(), env.DenseWidth}, "pile_planes": dense.PilePlanes(), "global_planes": dense.GlobalPlanes(),
		"max_steps": c.MaxSteps, "deals": c.Deals.Len(), "action_names": names, "action_rows": rows,
	}
}
