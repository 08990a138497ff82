package train

import (
	"github.com/patience/patience/train/internal/job"
	"github.com/patience/patience/train/learn"
)

// Register makes a training algorithm known by name to [Run], and so to every config and
// command of this program. A name is in lower case, and may be registered once.
//
// C is a struct of the algorithm's settings, whose fields have toml tags. They are the keys of
// the config's table of that name, and defaults gives the values of those that it leaves out.
// NewLearner is given settings that have passed their check.
//
// To validate and test the learner's models, a run needs the agent that plays them: register
// it under the same name with [github.com/patience/patience/agents.RegisterModel].
func Register[C learn.Config](name string, defaults func() C, newLearner func(learn.Setup, C) (learn.Learner, error)) error {
	return job.Register(name, defaults, newLearner)
}

// Algorithms returns the names of the built-in algorithms, and then those that were registered.
func Algorithms() []string { return job.Algorithms.Names() }
