package train

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/internal/registry"
	"github.com/patience/patience/train/internal/ppo"
	"github.com/patience/patience/train/internal/search"
	"github.com/patience/patience/train/internal/td"
	"github.com/patience/patience/train/learn"
)

// An algorithm's settings are held as a pointer to its own type of [learn.Config].
type algorithm struct {
	defaults   func() learn.Config
	newLearner func(learn.Setup, learn.Config) (learn.Learner, error)
}

// An algorithm's name is also that of its table, so it cannot be another key of a config.
var algorithms = registry.Registry[algorithm]{Kind: "algorithm", Reserved: reservedKeys()}

func reservedKeys() []string {
	keys, _ := userfile.FieldKeys(reflect.TypeFor[common]())
	return append(keys, userfile.GamesKey, seedsKey, sweepKey)
}

func init() {
	if err := errors.Join(
		Register(value.AlgoSearch, search.Defaults, search.New),
		Register(value.AlgoTD, td.Defaults, td.New),
		Register(policynet.Algo, ppo.Defaults, ppo.New),
	); err != nil {
		panic(err)
	}
}

// Register makes a training algorithm known by name to [Run], and so to every config and
// command of this program. A name is in lower case, and may be registered once.
//
// C is a struct of the algorithm's settings, whose fields have toml tags. They are the keys of
// the config's table of that name, and defaults gives the values of those that it leaves out.
// newLearner is given settings that have passed their check.
//
// To validate and test the learner's models, a run needs the agent that plays them: register
// it under the same name with [github.com/patience/patience/agents.RegisterModel].
func Register[C learn.Config](name string, defaults func() C, newLearner func(learn.Setup, C) (learn.Learner, error)) error {
	if reflect.TypeFor[C]().Kind() != reflect.Struct || defaults == nil || newLearner == nil {
		return fmt.Errorf("algorithm %q needs a struct of settings, their defaults, and a maker of learners", name)
	}
	return algorithms.Add(name, algorithm{
		defaults:   func() learn.Config { return any(new(defaults())).(learn.Config) },
		newLearner: func(s learn.Setup, c learn.Config) (learn.Learner, error) { return newLearner(s, *any(c).(*C)) },
	})
}

// Algorithms returns the names of the built-in algorithms, and then those that were registered.
func Algorithms() []string { return algorithms.Names() }

// defaultTables returns the default settings of every algorithm, by its name.
func defaultTables() map[string]learn.Config {
	tables := map[string]learn.Config{}
	for _, name := range algorithms.Names() {
		a, _ := algorithms.Get(name)
		tables[name] = a.defaults()
	}
	return tables
}

func (j *job) newLearner() (learn.Learner, error) {
	a, _ := algorithms.Get(j.Algo)
	setup := learn.Setup{Game: j.game, Deals: j.dealt, Seed: j.Seed, Workers: j.Workers, MaxSteps: j.MaxSteps}
	l, err := a.newLearner(setup, j.tables[j.Algo])
	if err != nil {
		return nil, err
	}
	return l, j.start(l)
}
