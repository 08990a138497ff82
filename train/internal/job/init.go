package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/learn"
)

// Inheritance returns what a new run's models have from the parent, if there is one.
func (j *Job) Inheritance() checkpoint.Inheritance {
	if j.Parent == nil {
		return checkpoint.Inheritance{}
	}
	return checkpoint.Inheritance{Init: j.Parent.Summary(userfile.Bare(j.Init)), Seen: j.Parent.Seen, Teacher: j.Parent.Teacher}
}

// An heir is an algorithm's settings, some of which must suit the model that training starts from.
type heir interface {
	// Inherit sets those to the model's own.
	Inherit(m *model.Model)
}

// inherit reads the model that c's layers name as init, and makes its defaults follow that: the
// algorithm, the network's settings, the game and the deals.
func (c *Config) inherit(f File) error {
	c.Init, c.GameSpec = c.layers.Text("init"), cmp.Or(c.layers.Text("game"), c.GameSpec)
	game, err := c.loadGame()
	if err != nil {
		return err
	}
	m, stored, err := c.readParent(game, f.resumed)
	if err != nil {
		return userfile.InKey("init", err)
	}
	c.Algo, c.Parent = m.Algo, m
	if h, ok := c.tables[m.Algo].(heir); ok {
		h.Inherit(m)
	}
	if f.DefaultDeals {
		return nil
	}
	if m.CheckGame(game) != nil {
		if c.layers.Sets("game") {
			return nil // the deals of other rules are not this game's
		}
		rules, _ := stored["game"].(string)
		if c.GameSpec = gameOf(m, m.Game, rules); c.GameSpec == "" {
			return userfile.InKey("init", fmt.Errorf("%s was trained on the rules of %s; give their file, or another game, with --game", c.Init, m.Game))
		}
	}
	if c.layers.Sets("deals") || m.Deals == "" {
		return nil
	}
	pool, _ := stored["pool"].(int64)
	c.Deals, c.Split, c.Seed, c.Pool = m.Deals, cmp.Or(deals.Split(m.Split), c.Split), m.Seed, cmp.Or(m.Pool, int(pool))
	c.parentsDeals = true
	return nil
}

// checkParentsFile reports a file of deals that has the name of the parent's, but not its first deal.
func (j *Job) checkParentsFile() error {
	if !j.parentsDeals || j.Parent.Seen == "" || deals.OriginOf(j.Source).Kind != deals.KindFile {
		return nil
	}
	set, err := seen.Open(j.Game, j.Parent.Seen)
	if err != nil {
		return err
	}
	first, err := j.Source.Deal(0)
	if err == nil && !set.Has(context.Background(), j.Source.ID(0), &first) {
		err = fmt.Errorf("%s now holds other deals", j.Source.Name())
	}
	return err
}

// gameOf returns the first of the names and paths that gives a model's rules, or "".
func gameOf(m *model.Model, specs ...string) string {
	for _, spec := range specs {
		if game, err := userfile.OpenNamed(spec, false, engine.Load); err == nil && m.CheckGame(game) == nil {
			return spec
		}
	}
	return ""
}

// readParent returns the model that the key init names, and the config of its run if that is at
// hand. If the run has begun in the folder resumed, one of its own models stands in for that.
func (c *Config) readParent(game *engine.Game, resumed string) (m *model.Model, stored userfile.Table, err error) {
	if resumed != "" {
		for _, dir := range []string{resumed, filepath.Join(resumed, trainrun.GameFolder(game.Name()))} {
			if saved, err := checkpoint.Read(filepath.Join(dir, trainrun.CheckpointFile)); err == nil {
				m, err = model.Decode(saved.Best)
				return m, trainrun.Configured(filepath.Join(dir, trainrun.ModelFile)), err
			}
		}
	}
	if name := strings.ToLower(strings.TrimSpace(userfile.Bare(c.Init))); name == "value" || name == "ppo" {
		if err := userfile.CheckWord(c.Init, "model", trainrun.IsModel); err != nil && c.written("init") {
			return nil, nil, err
		}
		m, err = model.Decode(models.Nearest(name, game))
		return m, nil, err
	}
	m, file, err := trainrun.ReadModel(c.Init, game.Name())
	return m, trainrun.Configured(file), err
}

// KeepParent saves in a new run's folder the model that it starts from, for the closing table.
func (j *Job) KeepParent() error {
	if j.Parent == nil {
		return nil
	}
	return j.Parent.WriteFile(j.Path(trainrun.ParentFile))
}

// KeptParent returns the agent of the model that the run started from. It has none if
// the run began from random weights, or before runs kept their parents.
func (j *Job) KeptParent() ([]agents.Factory, error) {
	path := j.Path(trainrun.ParentFile)
	if _, err := os.Stat(path); j.Parent == nil || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	parent, err := agents.Open(j.Game, path+":transfer=true")
	parent.Name = j.ParentName()
	return []agents.Factory{parent}, err
}

// ParentName returns the parent's name in tables.
func (c *Config) ParentName() string { return "parent " + userfile.Bare(c.Init) }

// start gives a new learner the weights of the config's parent, if it has one.
func (c *Config) start(l learn.Learner) error {
	if c.Parent == nil {
		return nil
	}
	err := errors.New("this algorithm can start only from its own first weights")
	if c.Parent.Algo != c.Algo {
		err = fmt.Errorf("it was trained by %s, and %s trains another network; give that algorithm, or none", c.Parent.Algo, c.Algo)
	} else if l, ok := l.(learn.Initializer); ok {
		err = l.Init(c.Parent)
	}
	if err != nil {
		return userfile.InKey("init", fmt.Errorf("%s cannot start from %s: %w", c.Algo, c.Init, err))
	}
	return nil
}
