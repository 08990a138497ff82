package ppo

import (
	"fmt"
	"slices"

	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/internal/suggest"
)

// Limits that keep a round's memory to a few gigabytes.
const (
	maxRollout   = 1 << 17
	maxMinibatch = 1 << 13
)

// Config holds PPO's settings. docs/ppo.md describes them.
type Config struct {
	Backend string `toml:"backend"`
	Device  string `toml:"device"`
	Network string `toml:"network"`
	Hidden  int    `toml:"hidden"`

	Observation     string  `toml:"observation"`
	Mask            string  `toml:"mask"`
	Reward          string  `toml:"reward"`
	WinBonus        float64 `toml:"win_bonus"`
	DigBonus        float64 `toml:"dig_bonus"`
	DeadlockPenalty float64 `toml:"deadlock_penalty"`

	Envs      int `toml:"envs"`
	Horizon   int `toml:"horizon"`
	Epochs    int `toml:"epochs"`
	Minibatch int `toml:"minibatch"`

	Gamma        float64 `toml:"gamma"`
	Lambda       float64 `toml:"lambda"`
	Clip         float64 `toml:"clip"`
	Entropy      float64 `toml:"entropy"`
	ValueWeight  float64 `toml:"value_weight"`
	MaxGradNorm  float64 `toml:"max_grad_norm"`
	LearningRate float64 `toml:"learning_rate"`

	Teacher    string `toml:"teacher"`
	CloneSteps int64  `toml:"clone_steps"`
}

// Defaults returns the settings that hold where a config is silent.
func Defaults() Config {
	return Config{
		Backend: "go", Device: "auto", Network: "piles", Hidden: 32,
		Observation: "dense", Mask: string(env.MaskUseful), Reward: string(env.RewardCards), WinBonus: 1,
		Envs: 128, Horizon: 32, Epochs: 1, Minibatch: 256,
		Gamma: 0.999, Lambda: 0.9, Clip: 0.2, Entropy: 0.005, ValueWeight: 4, MaxGradNorm: 1, LearningRate: 0.002,
		CloneSteps: 200_000,
	}
}

// Check reports the first setting that is wrong, as "key: cause".
func (c Config) Check() error {
	_, badMask := env.ParseMask(c.Mask)
	_, badReward := env.ParseReward(c.Reward)
	for _, err := range []error{
		oneOf("backend", c.Backend, "go", "torch"),
		oneOf("device", c.Device, "auto", "cpu", "cuda"),
		policynet.Check(c.Network, c.Hidden),
		oneOf("observation", c.Observation, "dense", "buried"),
		keyed("mask", badMask),
		keyed("reward", badReward),
		within("win_bonus", c.WinBonus, 0, 100),
		within("dig_bonus", c.DigBonus, 0, 100),
		within("deadlock_penalty", c.DeadlockPenalty, 0, 100),
		within("envs", c.Envs, 1, 1<<14),
		within("horizon", c.Horizon, 1, maxRollout/max(c.Envs, 1)),
		within("epochs", c.Epochs, 1, 100),
		within("minibatch", c.Minibatch, 2, maxMinibatch),
		within("gamma", c.Gamma, 0.5, 1),
		within("lambda", c.Lambda, 0, 1),
		within("clip", c.Clip, 0.001, 1),
		within("entropy", c.Entropy, 0, 1),
		within("value_weight", c.ValueWeight, 0, 100),
		within("max_grad_norm", c.MaxGradNorm, 0.001, 1000),
		within("learning_rate", c.LearningRate, 1e-8, 1),
		within("clone_steps", c.CloneSteps, 1, 1e12),
	} {
		if err != nil {
			return err
		}
	}
	switch {
	case c.Backend == "torch" && errNoTorch != nil:
		return keyed("backend", errNoTorch)
	case c.Backend == "go" && c.Device == "cuda":
		return fmt.Errorf("device: %q needs the torch back end", c.Device)
	}
	return nil
}

func keyed(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", key, err)
}

func oneOf(key, value string, valid ...string) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return keyed(key, suggest.Unknown(key, value, valid))
}

func within[T int | int64 | float64](key string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s: must be from %v to %v, not %v", key, low, high, value)
}
