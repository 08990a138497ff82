package search

import (
	"cmp"

	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/learn"
)

// Config holds the settings of the [search] table.
type Config struct {
	// Width is the number of units of each group and of each dense layer.
	Width int `toml:"width"`
	// Ways, unless it is 0, is the number of ways in which a move may freeze cards, here and in the model's play.
	Ways int `toml:"ways"`
	// Lambda weighs later positions' values in a position's target.
	Lambda float64 `toml:"lambda"`
	// The learning rate holds at Rate, then falls in a line to FinalRate at the budget's end.
	Rate      float64 `toml:"rate"`
	FinalRate float64 `toml:"final_rate"`
	// RoundSteps is the least number of positions that each worker expands before all learn.
	RoundSteps int `toml:"round_steps"`
	// Epochs is the number of times that each position is learned from, in batches of Minibatch.
	Epochs    int `toml:"epochs"`
	Minibatch int `toml:"minibatch"`

	// Reveal is the share of games in which the stock's order is shown, as it is to the solver.
	Reveal float64 `toml:"reveal"`
	// Doubt, unless it is 0, ends most games once the chance of a loss is below a share of
	// it, drawn for each game. The time goes to the games that have something to teach.
	Doubt float64 `toml:"doubt"`
	// Noise is the most that is added at random to a choice's score while cards are unseen. The
	// network then learns of the choices that it ranks a close second, which cost little to try.
	Noise float64 `toml:"noise"`
	// SkipForced makes no sample of a position that was the only choice. Play has no need of its value.
	SkipForced bool `toml:"skip_forced"`
	// Widen is the share of lost games in which the search goes on, until it has valued
	// Positions, once all cards are known. The others have its first line alone.
	Widen     float64 `toml:"widen"`
	Positions int     `toml:"positions"`
	// Solve is the share of games, still lost, on which the solver is asked, with SolverNodes.
	Solve       float64 `toml:"solve"`
	SolverNodes int     `toml:"solver_nodes"`
	// Restarts is the number of games that are begun on each winning line that it finds.
	Restarts int `toml:"restarts"`
}

// Defaults returns the settings that a config starts from.
func Defaults() Config {
	return Config{
		Width: poolnet.MinWidth, Ways: macro.Few,
		Lambda: 0.7, Rate: 0.0004, FinalRate: 0.00001, RoundSteps: 8000, Epochs: 1, Minibatch: 256,
		Widen: 0.1, Positions: 3000, Solve: 0.005, SolverNodes: 20_000, Restarts: 3,
	}
}

// Inherit takes the width and the ways of a model that training starts from.
func (c *Config) Inherit(m *model.Model) {
	c.Width, c.Ways = cmp.Or(poolnet.Width(m), c.Width), cmp.Or(m.Ways, c.Ways)
}

// Check reports the first setting that is out of range.
func (c Config) Check() error {
	return cmp.Or(
		learn.InKey("width", poolnet.CheckWidth(c.Width)),
		learn.Within("ways", c.Ways, 0, 32),
		learn.Within("lambda", c.Lambda, 0, 1),
		learn.Within("rate", c.Rate, 1e-9, 1),
		learn.Within("final_rate", c.FinalRate, 0, 1),
		learn.Within("round_steps", c.RoundSteps, 1, 500_000),
		learn.Within("epochs", c.Epochs, 1, 100),
		learn.Within("minibatch", c.Minibatch, leastShare, 500_000),
		learn.Within("reveal", c.Reveal, 0, 1),
		learn.Within("doubt", c.Doubt, 0, 0.5),
		learn.Within("noise", c.Noise, 0, 1),
		learn.Within("widen", c.Widen, 0, 1),
		learn.Within("positions", c.Positions, 1, 500_000),
		learn.Within("solve", c.Solve, 0, 1),
		learn.Within("solver_nodes", c.SolverNodes, 1, 500_000),
		learn.Within("restarts", c.Restarts, 0, 100),
	)
}
