package agents

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
)

// Open returns the agent that spec names, for game: a name of [Names], the path of
// a model file, or the folder of a training run. Options follow a colon, as in
// "planner:budget=500,seed=1":
//
//	seed=N           every agent: its own seed
//	thoughtful=true  every agent: show it the stock's order
//	samples=N        rollout: the samples of the unseen cards on which a move is played out
//	mask=NAME        random, ppo and its models: play under "useful" or "legal"
//	model=PATH       value, ppo, planner: a model in place of the shipped one
//	transfer=true    any model: play it under other rules than its own, if its tensors fit them
//	weights=PATH     heuristic: a weights file in place of the shipped one
//	budget=N         planner: the thousands of positions that it may value in a game
//	solver=false     planner: search with its network alone
//
// A name that a model or a training run in the working folder has too is refused: write "./ppo" for
// that one, and "shipped:ppo" for the built-in agent.
func Open(game *engine.Game, spec string) (Factory, error) { return OpenWith(game, spec, nil) }

// OpenWith is [Open] with the bytes of a model file in place of the shipped model, unless
// they are nil. The option model=PATH still comes first.
func OpenWith(game *engine.Game, spec string, modelFile []byte) (Factory, error) {
	opts := newOptions()
	opts.modelFile = modelFile
	return openSpec(game, spec, opts)
}

// openSpec adds a spec's options to opts, and opens its agent.
func openSpec(game *engine.Game, spec string, opts *Options) (Factory, error) {
	spec = strings.TrimSpace(spec)
	name, err := parseSpec(spec, opts)
	if err != nil {
		return Factory{}, fmt.Errorf("agent %q: %w", spec, err)
	}
	f, err := open(game, name, opts)
	if err != nil {
		return Factory{}, err
	}
	f.Seed = number(opts, "seed", "a whole number", 0, 0, math.MaxUint64, func(text string) (uint64, error) {
		return strconv.ParseUint(text, 10, 64)
	})
	f.Thoughtful = opts.parseBool("thoughtful", false) || f.Thoughtful
	if err := opts.finish(); err != nil {
		return Factory{}, fmt.Errorf("agent %q: %w", spec, err)
	}
	if f.New == nil {
		return Factory{}, fmt.Errorf("agent %q has no New function", spec)
	}
	maps.Copy(opts.used, f.Options)
	f.Name, f.Options = userfile.Bare(spec), opts.used
	return f, nil
}

// open returns the agent of a registered name, or else of a model's path.
func open(game *engine.Game, name string, opts *Options) (Factory, error) {
	if agent, ok := openers.Get(strings.ToLower(userfile.Bare(name))); ok {
		if err := userfile.CheckWord(name, "agent", trainrun.IsModel); err != nil {
			return Factory{}, err
		}
		f, err := agent.open(game, opts)
		if f.Version = agent.version; opts.model != nil {
			f.Describe(opts.model, game)
			err = inFile(opts.modelPath, opts.model, game, err)
		}
		return f, err
	}
	if _, err := os.Stat(name); name == "" || errors.Is(err, os.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return Factory{}, suggest.Unknown("agent", name, Names())
	}
	m, path, err := trainrun.ReadModel(name, game.Name())
	if err != nil {
		return Factory{}, err
	}
	f, err := fromModel(game, m, opts)
	return f, inFile(path, m, game, err)
}

// inFile puts a model's path, if it has one, before the error of playing game with it.
func inFile(path string, m *model.Model, game *engine.Game, err error) error {
	if path == "" || err == nil {
		return err
	}
	if m.CheckGame(game) == nil {
		err = userfile.UnusableError{Err: err}
	}
	return fmt.Errorf("%s: %w", path, err)
}

func parseSpec(spec string, opts *Options) (name string, err error) {
	colon := optionsBegin(spec)
	if colon < 0 {
		return spec, nil
	}
	for option := range strings.SplitSeq(spec[colon+1:], ",") {
		key, value, _ := strings.Cut(option, "=")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		if value == "" {
			return "", fmt.Errorf("write each option as name=value, not %q", option)
		}
		if _, twice := opts.given[key]; twice {
			return "", fmt.Errorf("option %s is given twice", key)
		}
		opts.given[key] = value
	}
	return spec[:colon], nil
}

// optionsBegin returns the index of the colon before the options, or -1. A path may
// hold colons and equals signs too.
func optionsBegin(spec string) int {
	if name, rest, ok := strings.Cut(userfile.Bare(spec), ":"); ok && slices.Contains(Names(), strings.ToLower(name)) {
		return len(spec) - len(rest) - 1
	}
	colon := strings.LastIndex(spec, ":")
	if _, err := os.Stat(spec); err == nil || !strings.Contains(spec[colon+1:], "=") {
		return -1
	}
	return colon
}
