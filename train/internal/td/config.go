package td

import (
	"cmp"

	"github.com/patience/patience/train/learn"
)

// Config holds the settings of the [td] table.
type Config struct {
	// Lambda weighs later positions' values in a position's target.
	Lambda float64 `toml:"lambda"`
	// The learning rate falls in a line from Rate to FinalRate over the budget.
	Rate      float64 `toml:"rate"`
	FinalRate float64 `toml:"final_rate"`
	// Sparsity scales each feature's rate by its rarity to this power.
	Sparsity float64 `toml:"sparsity"`
	// Explore is the chance of making a choice at random.
	Explore float64 `toml:"explore"`
	// Doubt ends most games early, once the chance of a loss is under a threshold drawn from 0 to this.
	Doubt float64 `toml:"doubt"`
	// RoundSteps is the least number of moves that each worker plays before it learns.
	RoundSteps int `toml:"round_steps"`
	// Epochs is the number of times that each position is learned from.
	Epochs int `toml:"epochs"`
}

// Defaults returns the settings that a config starts from.
func Defaults() Config {
	return Config{Lambda: 0.75, Rate: 0.002, FinalRate: 0.0001, Sparsity: 0.4, Explore: 0.002, RoundSteps: 16384, Epochs: 1}
}

// Check reports the first setting that is out of range.
func (c Config) Check() error {
	return cmp.Or(
		learn.Within("lambda", c.Lambda, 0, 1),
		learn.Within("rate", c.Rate, 1e-9, 1),
		learn.Within("final_rate", c.FinalRate, 0, 1),
		learn.Within("sparsity", c.Sparsity, 0, 1),
		learn.Within("explore", c.Explore, 0, 1),
		learn.Within("doubt", c.Doubt, 0, 0.5),
		learn.Within("round_steps", c.RoundSteps, 1, 500_000),
		learn.Within("epochs", c.Epochs, 1, 100),
	)
}
