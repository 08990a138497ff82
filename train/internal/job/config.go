package job

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/suggest"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/learn"
)

const configVersion = 1

// defaultSteps is the budget of a config that gives none.
const defaultSteps = 5_000_000

// Limits on a config, all far above real use.
const (
	maxGames       = 64
	maxBudget      = 1_000_000_000_000_000
	maxMinutes     = 1_000_000
	maxValidations = 1000
	maxEarly       = 30
)

// A Config is all that training on one game depends on. In a file, the keys at
// the top hold for every game, and a [[games]] table may set any of them again.
type Config struct {
	common
	// tables holds each algorithm's settings by its name; once settled, only those of Algo.
	tables map[string]learn.Config
	// layers are the keys that were set over the defaults.
	layers userfile.Layers
	// written holds the keys that the user has set, and so may have meant as files.
	written func(key string) bool
	// Parent is the model that Init names.
	Parent *model.Model
	// parentsDeals is set if Deals are its, for want of others.
	parentsDeals bool
}

// common holds the settings that every algorithm has. It may have no method, for [Config.document].
type common struct {
	Version    int         `toml:"version"`
	GameSpec   string      `toml:"game"`
	Deals      any         `toml:"deals"` // text or a table of weights; text once settled
	Split      deals.Split `toml:"split"`
	Pool       int         `toml:"pool"`
	Algo       string      `toml:"algo"`
	Init       string      `toml:"init,omitempty"`
	StepBudget int64       `toml:"steps,omitempty"`
	Minutes    float64     `toml:"minutes,omitempty"`
	Seed       uint64      `toml:"seed"`
	Workers    int         `toml:"workers"`
	MaxSteps   int         `toml:"max_steps"`
	// AllowTestDeals lets test deals go into the model, which then says so in every table.
	AllowTestDeals bool `toml:"allow_test_deals,omitempty"`

	Validation validation   `toml:"validation"`
	Test       TestSettings `toml:"test"`
}

// validation says how the best model is chosen.
type validation struct {
	Episodes int `toml:"episodes"` // 0 keeps the last model
	Count    int `toml:"count"`    // of validations, spread evenly over the budget
	// Early counts those before the first, which draw the curve's rise and choose no model: one at
	// step 0, and the others each at half the budget of the next.
	Early int    `toml:"early"`
	Deals string `toml:"deals"`
	By    string `toml:"by"`
}

// TestSettings describes the game's rows in the closing table.
type TestSettings struct {
	Episodes int      `toml:"episodes"` // 0 leaves the game out
	Deals    []string `toml:"deals,omitempty"`
	Agents   []string `toml:"agents"`
	// Planner, unless it is empty, is a planner's spec to play with the trained network,
	// on the first PlannerEpisodes deals or else on all.
	Planner         string `toml:"planner,omitempty"`
	PlannerEpisodes int    `toml:"planner_episodes,omitempty"`
}

// Defaults returns the config that sets nothing.
func Defaults() Config {
	return Config{tables: defaultTables(), common: common{
		Version:    configVersion,
		GameSpec:   engine.Games()[0],
		Deals:      "shuffled",
		Split:      deals.Train,
		Algo:       "td",
		Workers:    limit.DefaultWorkers(),
		MaxSteps:   env.DefaultMaxSteps,
		Validation: validation{Episodes: 500, Count: 10, Early: 5, By: checkpoint.ByWins},
		Test:       TestSettings{Episodes: 1000, Agents: []string{"random", "greedy", "heuristic"}},
	}}
}

// settle checks the config, puts its words in lower case and drops the settings
// of the algorithm that it does not use.
func (c *Config) settle() error {
	if c.Version != configVersion {
		return userfile.InKey("version", fmt.Errorf("this release reads version %d, not %d", configVersion, c.Version))
	}
	if c.StepBudget != 0 && c.Minutes != 0 {
		return userfile.InKey("minutes", errors.New("give a budget of steps or of minutes, not both"))
	}
	if c.StepBudget == 0 && c.Minutes == 0 {
		c.StepBudget = defaultSteps
	}
	var badDeals, badSplit error
	c.Deals, badDeals = dealsText(c.Deals)
	c.Split, badSplit = deals.ParseSplit(string(c.Split))
	return cmp.Or(
		userfile.InKey("deals", badDeals),
		userfile.InKey("split", badSplit),
		userfile.Within("steps", c.StepBudget, 0, maxBudget),
		userfile.Within("minutes", c.Minutes, 0, maxMinutes),
		userfile.Within("pool", c.Pool, 0, limit.Episodes),
		userfile.Within("workers", c.Workers, 1, limit.Workers),
		userfile.Within("max_steps", c.MaxSteps, 1, limit.StoredSteps),
		userfile.Within("validation.episodes", c.Validation.Episodes, 0, limit.Episodes),
		userfile.Within("validation.count", c.Validation.Count, 1, maxValidations),
		userfile.Within("validation.early", c.Validation.Early, 0, maxEarly),
		oneOf("validation.by", &c.Validation.By, checkpoint.ByWins, checkpoint.ByCards),
		userfile.Within("test.episodes", c.Test.Episodes, 0, limit.Episodes),
		userfile.Within("test.planner_episodes", c.Test.PlannerEpisodes, 0, limit.Episodes),
		c.chooseAlgorithm(),
	)
}

// chooseAlgorithm checks the settings of the config's algorithm, and drops the others.
func (c *Config) chooseAlgorithm() error {
	if err := oneOf("algo", &c.Algo, Algorithms.Names()...); err != nil {
		return err
	}
	maps.DeleteFunc(c.tables, func(name string, _ learn.Config) bool { return name != c.Algo })
	return userfile.InKey(c.Algo, c.tables[c.Algo].Check())
}

// oneOf puts a key's value in the spelling of the valid word that it is.
func oneOf(key string, value *string, valid ...string) (err error) {
	*value, err = suggest.OneOf("value", *value, valid...)
	return userfile.InKey(key, err)
}

func (c *Config) loadGame() (*engine.Game, error) {
	game, err := userfile.OpenNamed(c.GameSpec, c.written("game"), engine.Load)
	return game, userfile.InKey("game", err)
}

// Progress returns the share of the budget that so many steps and seconds spend.
func (c *Config) Progress(steps int64, seconds float64) float64 {
	if c.StepBudget > 0 {
		return min(1, float64(steps)/float64(c.StepBudget))
	}
	return min(1, seconds/(60*c.Minutes))
}

// Budget words the budget.
func (c *Config) Budget() string {
	if c.StepBudget > 0 {
		return fmt.Sprintf("%d steps", c.StepBudget)
	}
	return fmt.Sprintf("%g minutes", c.Minutes)
}
