package train

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/learn"
)

// An inheritance is what a run's models have from the one that it started from. The checkpoint
// holds it, so that a run goes on when that model has moved, or a later release ships another.
type inheritance struct {
	Init    *model.Ancestor `json:"init,omitempty"`
	Seen    string          `json:"seen,omitempty"`
	Teacher string          `json:"teacher,omitempty"`
}

func (j *job) inheritance() inheritance {
	if j.parent == nil {
		return inheritance{}
	}
	return inheritance{j.parent.AsAncestor(j.Init), j.parent.Seen, j.parent.Teacher}
}

// An heir is an algorithm's settings, some of which must suit the model that training starts from.
type heir interface {
	// Inherit sets those to the model's own.
	Inherit(m *model.Model)
}

// inherit makes the model's algorithm, and the settings of its network, the config's defaults.
func (c *config) inherit(m *model.Model) {
	c.Algo, c.parent = m.Algo, m
	if h, ok := c.tables[m.Algo].(heir); ok {
		h.Inherit(m)
	}
}

// readParent returns the model that the key init names. If the run has begun in the folder
// resumed, one of its own models stands in for that.
func (c *config) readParent(resumed string) (*model.Model, error) {
	game, err := engine.Load(c.Game)
	if err != nil {
		return nil, userfile.InKey("game", err)
	}
	if resumed != "" {
		for _, dir := range []string{resumed, filepath.Join(resumed, trainrun.GameFolder(game.Name()))} {
			if saved, err := readCheckpoint(filepath.Join(dir, trainrun.CheckpointFile)); err == nil {
				return model.Decode(saved.best)
			}
		}
	}
	if name := strings.ToLower(strings.TrimSpace(c.Init)); name == "value" || name == "ppo" {
		userfile.WarnOfNamesake(name, "model", true)
		return model.Decode(models.Nearest(name, game))
	}
	m, _, err := trainrun.ReadModel(c.Init, game.Name())
	return m, userfile.InKey("init", err)
}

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
