package job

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

// An algorithm is a way to train. Its settings are held as a pointer to its own type of [learn.Config].
type algorithm struct {
	defaults   func() learn.Config
	newLearner func(learn.Setup, learn.Config) (learn.Learner, error)
}

// Algorithms holds those that are registered. A name is also that of its table, so it cannot be another key of a config.
var Algorithms = registry.Registry[algorithm]{Kind: "algorithm", Reserved: reservedKeys()}

func reservedKeys() []string {
	keys, _ := userfile.FieldKeys(reflect.TypeFor[common]())
	return append(keys, userfile.GamesKey, SeedsKey, SweepKey)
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

// Register is train.Register.
func Register[C learn.Config](name string, defaults func() C, newLearner func(learn.Setup, C) (learn.Learner, error)) error {
	if reflect.TypeFor[C]().Kind() != reflect.Struct || defaults == nil || newLearner == nil {
		return fmt.Errorf("algorithm %q needs a struct of settings, their defaults, and a maker of learners", name)
	}
	return Algorithms.Add(name, algorithm{
		defaults:   func() learn.Config { return any(new(defaults())).(learn.Config) },
		newLearner: func(s learn.Setup, c learn.Config) (learn.Learner, error) { return newLearner(s, *any(c).(*C)) },
	})
}

// defaultTables returns the default settings of every algorithm, by its name.
func defaultTables() map[string]learn.Config {
	tables := map[string]learn.Config{}
	for _, name := range Algorithms.Names() {
		a, _ := Algorithms.Get(name)
		tables[name] = a.defaults()
	}
	return tables
}

// NewLearner returns a learner with its first weights, which are the parent's if there is one.
func (j *Job) NewLearner() (learn.Learner, error) {
	a, _ := Algorithms.Get(j.Algo)
	setup := learn.Setup{Game: j.Game, Deals: j.Dealt, Seed: j.Seed, Workers: j.Workers, MaxSteps: j.MaxSteps}
	l, err := a.newLearner(setup, j.tables[j.Algo])
	if err != nil {
		return nil, err
	}
	return l, j.start(l)
}
