package train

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
	"github.com/patience/patience/train/learn"
)

// An inheritance is what a run's models have from the one that it started from. The checkpoint
// holds it, so that a run goes on when that model has moved, or a later release ships another.
type inheritance struct {
	Init    *model.Info `json:"init,omitempty"`
	Seen    string      `json:"seen,omitempty"`
	Teacher string      `json:"teacher,omitempty"`
}

func (j *job) inheritance() inheritance {
	if j.parent == nil {
		return inheritance{}
	}
	return inheritance{j.parent.Summary(userfile.Bare(j.Init)), j.parent.Seen, j.parent.Teacher}
}

// An heir is an algorithm's settings, some of which must suit the model that training starts from.
type heir interface {
	// Inherit sets those to the model's own.
	Inherit(m *model.Model)
}

// inherit reads the model that c's layers name as init, and makes its defaults follow that: the
// algorithm, the network's settings, the game and the deals.
func (c *config) inherit(f configFile) error {
	c.Init, c.Game = c.layers.Text("init"), cmp.Or(c.layers.Text("game"), c.Game)
	game, err := c.loadGame()
	if err != nil {
		return err
	}
	m, stored, err := c.readParent(game, f.resumed)
	if err != nil {
		return userfile.InKey("init", err)
	}
	c.Algo, c.parent = m.Algo, m
	if h, ok := c.tables[m.Algo].(heir); ok {
		h.Inherit(m)
	}
	if f.defaultDeals {
		return nil
	}
	if m.CheckGame(game) != nil {
		if c.layers.Sets("game") {
			return nil // the deals of other rules are not this game's
		}
		rules, _ := stored["game"].(string)
		if c.Game = gameOf(m, m.Game, rules); c.Game == "" {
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
func (j *job) checkParentsFile() error {
	if !j.parentsDeals || j.parent.Seen == "" || deals.OriginOf(j.deals).Kind != deals.KindFile {
		return nil
	}
	set, err := seen.Open(j.game, j.parent.Seen)
	if err != nil {
		return err
	}
	first, err := j.deals.Deal(0)
	if err == nil && !set.Has(context.Background(), j.deals.ID(0), &first) {
		err = fmt.Errorf("%s now holds other deals", j.deals.Name())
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
func (c *config) readParent(game *engine.Game, resumed string) (m *model.Model, stored userfile.Table, err error) {
	if resumed != "" {
		for _, dir := range []string{resumed, filepath.Join(resumed, trainrun.GameFolder(game.Name()))} {
			if saved, err := readCheckpoint(filepath.Join(dir, trainrun.CheckpointFile)); err == nil {
				m, err = model.Decode(saved.best)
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

// keepParent saves in a new run's folder the model that it starts from, for the closing table.
func (j *job) keepParent(dir string) error {
	if j.parent == nil {
		return nil
	}
	return j.parent.WriteFile(filepath.Join(dir, trainrun.ParentFile))
}

// parentIn returns the agent of the model that the run in dir started from. It has none if
// the run began from random weights, or before runs kept their parents.
func (j *job) parentIn(dir string) ([]agents.Factory, error) {
	path := filepath.Join(dir, trainrun.ParentFile)
	if _, err := os.Stat(path); j.parent == nil || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	parent, err := agents.Open(j.game, path+":transfer=true")
	parent.Name = j.parentName()
	return []agents.Factory{parent}, err
}

func (c *config) parentName() string { return "parent " + userfile.Bare(c.Init) }

// start gives a new learner the weights of the config's parent, if it has one.
func (c *config) start(l learn.Learner) error {
	if c.parent == nil {
		return nil
	}
	err := errors.New("this algorithm can start only from its own first weights")
	if c.parent.Algo != c.Algo {
		err = fmt.Errorf("it was trained by %s, and %s trains another network; give that algorithm, or none", c.parent.Algo, c.Algo)
	} else if l, ok := l.(learn.Initializer); ok {
		err = l.Init(c.parent)
	}
	if err != nil {
		return userfile.InKey("init", fmt.Errorf("%s cannot start from %s: %w", c.Algo, c.Init, err))
	}
	return nil
}
