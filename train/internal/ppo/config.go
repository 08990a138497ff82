package ppo

import (
	"cmp"
	"fmt"

	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/learn"
)

// Limits that keep a round's memory to a few gigabytes.
const (
	maxRollout   = 1 << 17
	maxMinibatch = 1 << 13
)

// Config holds the settings of the [ppo] table.
type Config struct {
	// Backend runs the network: "go", or "torch" on a Device, which is "auto", "cpu" or "cuda".
	Backend string `toml:"backend"`
	Device  string `toml:"device"`
	// Network is "piles", which shares one encoder among the piles, or "flat". Each of its
	// layers has Hidden units.
	Network string `toml:"network"`
	Hidden  int    `toml:"hidden"`

	// Observation is an [env.Observation].
	Observation string `toml:"observation"`
	// Actions, Ways, Mask, Reward and WinBonus are as in [env.Config].
	Actions  string  `toml:"actions"`
	Ways     int     `toml:"ways"`
	Mask     string  `toml:"mask"`
	Reward   string  `toml:"reward"`
	WinBonus float64 `toml:"win_bonus"`
	// DigBonus pays for cards that are dug out, and DeadlockPenalty charges for the move
	// after which the game is proved lost; see [Config.step].
	DigBonus        float64 `toml:"dig_bonus"`
	DeadlockPenalty float64 `toml:"deadlock_penalty"`
	// IdleLimit, unless it is 0, ends a training game as lost once it has had more reversible
	// moves in a row. The useful mask allows no more than the default.
	IdleLimit int `toml:"idle_limit"`

	// A round's rollout is Horizon decisions in each of Envs environments. It is learned
	// from Epochs times, in minibatches of up to Minibatch decisions.
	Envs      int `toml:"envs"`
	Horizon   int `toml:"horizon"`
	Epochs    int `toml:"epochs"`
	Minibatch int `toml:"minibatch"`

	// Gamma is the discount of each move, and Lambda that of generalized advantage estimation.
	Gamma  float64 `toml:"gamma"`
	Lambda float64 `toml:"lambda"`
	// Clip is how far from 1 the objective follows the ratio of probabilities.
	Clip float64 `toml:"clip"`
	// Entropy and ValueWeight weigh the entropy bonus and the value's squared error in the loss.
	Entropy     float64 `toml:"entropy"`
	ValueWeight float64 `toml:"value_weight"`
	// EntropyDecay is the share of Entropy that is gone, in a straight line, by the end of the budget.
	EntropyDecay float64 `toml:"entropy_decay"`
	// MaxGradNorm is the length to which a longer gradient is scaled.
	MaxGradNorm float64 `toml:"max_grad_norm"`
	// Optimizer is "adam", or "muon" for that on the hidden layers' weights. At each step, those
	// weights shrink by WeightDecay times the learning rate.
	Optimizer   string  `toml:"optimizer"`
	WeightDecay float64 `toml:"weight_decay"`
	// LearningRate is that at the start. It falls in a line to 0 over the budget.
	LearningRate float64 `toml:"learning_rate"`

	// Rounding, unless it is 0, makes a model's file compress well: its encoder's weights are multiples of this.
	Rounding float64 `toml:"rounding,omitempty"`

	// Teacher, unless it is empty, names an agent whose first CloneSteps moves are imitated
	// before PPO begins.
	Teacher    string `toml:"teacher"`
	CloneSteps int64  `toml:"clone_steps"`
}

// Defaults returns the settings that hold where a config is silent.
func Defaults() Config {
	return Config{
		Backend: "go", Device: "auto", Network: "piles", Hidden: 32,
		Observation: "dense", Actions: string(env.ActionsOrdinary), Ways: 2, Mask: string(env.MaskUseful), Reward: string(env.RewardCards), WinBonus: 1, IdleLimit: 30,
		Envs: 128, Horizon: 32, Epochs: 1, Minibatch: 256,
		Gamma: 0.999, Lambda: 0.9, Clip: 0.2, Entropy: 0.005, ValueWeight: 4, MaxGradNorm: 1, LearningRate: 0.002,
		Optimizer: "adam", CloneSteps: 200_000,
	}
}

// Inherit takes from a model that training starts from its network, and the mask that it knows.
func (c *Config) Inherit(m *model.Model) {
	d := policynet.Describe(m)
	c.Observation, c.Actions, c.Network, c.Hidden = string(d.Observation), string(d.Actions), d.Arch, d.Hidden
	if c.Mask = cmp.Or(m.Mask, c.Mask); m.Actions != "" {
		c.Ways = m.Ways
	}
}

func (c *Config) design() policynet.Design {
	return policynet.Design{Observation: env.Observation(c.Observation), Actions: env.Actions(c.Actions), Arch: c.Network, Hidden: c.Hidden}
}

// Check reports the first setting that is wrong.
func (c Config) Check() error {
	_, badMask := env.ParseMask(c.Mask)
	_, badReward := env.ParseReward(c.Reward)
	if err := cmp.Or(
		learn.OneOf("backend", c.Backend, "go", "torch"),
		learn.OneOf("device", c.Device, "auto", "cpu", "cuda"),
		c.design().Check(),
		learn.Within("ways", c.Ways, 0, 32),
		learn.InKey("mask", badMask),
		learn.InKey("reward", badReward),
		learn.Within("win_bonus", c.WinBonus, 0, 100),
		learn.Within("dig_bonus", c.DigBonus, 0, 100),
		learn.Within("deadlock_penalty", c.DeadlockPenalty, 0, 100),
		learn.Within("idle_limit", c.IdleLimit, 0, limit.StoredSteps),
		learn.Within("envs", c.Envs, 1, 1<<14),
		learn.Within("horizon", c.Horizon, 1, maxRollout/max(c.Envs, 1)),
		learn.Within("epochs", c.Epochs, 1, 100),
		learn.Within("minibatch", c.Minibatch, 2, maxMinibatch),
		learn.Within("gamma", c.Gamma, 0.5, 1),
		learn.Within("lambda", c.Lambda, 0, 1),
		learn.Within("clip", c.Clip, 0.001, 1),
		learn.Within("entropy", c.Entropy, 0, 1),
		learn.Within("entropy_decay", c.EntropyDecay, 0, 1),
		learn.Within("value_weight", c.ValueWeight, 0, 100_000),
		learn.Within("max_grad_norm", c.MaxGradNorm, 0.001, 1000),
		learn.OneOf("optimizer", c.Optimizer, "adam", "muon"),
		learn.Within("weight_decay", c.WeightDecay, 0, 1),
		learn.Within("learning_rate", c.LearningRate, 1e-8, 1),
		learn.Within("rounding", c.Rounding, 0, 1),
		learn.Within("clone_steps", c.CloneSteps, 1, 1e12),
	); err != nil {
		return err
	}
	switch {
	case c.Backend == "torch" && errNoTorch != nil:
		return learn.InKey("backend", errNoTorch)
	case c.Backend == "go" && c.Device == "cuda":
		return learn.InKey("device", fmt.Errorf("%q needs the torch back end", c.Device))
	}
	return nil
}
