// Package job reads a training config, and opens all that it names.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealmix"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/ppo"
)

// A Job is a config with all that it names opened, so that a fault in the last
// Game's table is found before the first game is trained.
type Job struct {
	Config
	Dir       string // as [InFolder] sets it
	Game      *engine.Game
	Source    deals.Source
	members   []deals.Source // of a mix, or the one source; before any pool
	mix       *dealmix.Mix   // nil if there is one source
	Dealt     *seen.Counter  // deals, as the learner is given them
	recorder  seen.Recorder
	Baselines []agents.Factory
	teacher   agents.Factory // the zero value if there is none
	inputs    []string       // their hashes when it was opened
	// UsesTests is set if test deals go into the model, as the config allows.
	UsesTests bool
	// The deals that are held out.
	ValidationDeals deals.Source
	TestDeals       []deals.Source
	// Screened is set if the validation deals are the screened ones.
	Screened bool
}

func openJob(c Config) (*Job, error) {
	j := &Job{Config: c}
	if !slices.Contains(agents.Algorithms(), c.Algo) {
		return nil, userfile.InKey("algo", fmt.Errorf("no agent plays the models of %s; register one with agents.RegisterModel", c.Algo))
	}
	var err error
	if j.Game, err = c.loadGame(); err != nil {
		return nil, err
	}
	if err := cmp.Or(j.OpenTrainingDeals(), j.openTeacher()); err != nil {
		return nil, err
	}
	if c.Parent != nil { // only a learner can tell whether it fits
		if _, err := j.NewLearner(); err != nil {
			return nil, err
		}
	}
	if err := j.openTests(); err != nil {
		return nil, err
	}
	return j, cmp.Or(j.guardTests(), j.hashInputs())
}

// openTests opens the validation deals, and all that the closing table needs.
func (j *Job) openTests() (err error) {
	heldOut := heldOutSources(j.members)
	if j.ValidationDeals, err = j.openHeldOut(cmp.Or(j.Validation.Deals, heldOut[0]), "validation.deals", deals.Validation, j.Validation.Episodes); err != nil {
		return userfile.InKey("validation.deals", err)
	}
	j.Screened = j.Validation.Episodes > 0 && deals.OriginOf(j.ValidationDeals).Kind == deals.KindScreened
	if j.Test.Episodes == 0 {
		return nil
	}
	if len(j.Test.Deals) > 0 {
		heldOut = j.Test.Deals
	}
	for _, spec := range heldOut {
		source, err := j.openHeldOut(spec, "test.deals", deals.Test, j.Test.Episodes)
		if err != nil {
			return userfile.InKey("test.deals", err)
		}
		j.TestDeals = append(j.TestDeals, source)
	}
	for _, spec := range j.Test.Agents {
		baseline, err := j.openAgent(spec, "test.agents")
		if err != nil {
			return userfile.InKey("test.agents", err)
		}
		if slices.ContainsFunc(j.Baselines, func(f agents.Factory) bool { return f.Name == baseline.Name }) {
			return userfile.InKey("test.agents", fmt.Errorf("%q is listed twice", baseline.Name))
		}
		j.Baselines = append(j.Baselines, baseline)
	}
	return userfile.InKey("test.planner", j.checkPlanner())
}

// openSource and openAgent open a spec that is the value of a key, or a part of it.
func (j *Job) openSource(spec, key string, split deals.Split, seed uint64) (deals.Source, error) {
	return userfile.OpenNamed(spec, j.written(key), func(spec string) (deals.Source, error) { return deals.Open(j.Game, spec, split, seed) })
}

func (j *Job) openAgent(spec, key string) (agents.Factory, error) {
	return userfile.OpenNamed(spec, j.written(key), func(spec string) (agents.Factory, error) { return agents.Open(j.Game, spec) })
}

// openTeacher opens the agent that PPO is to learn from, if there is one.
func (j *Job) openTeacher() (err error) {
	if c, ok := j.tables[j.Algo].(*ppo.Config); ok && c.Teacher != "" {
		j.teacher, err = j.openAgent(c.Teacher, j.Algo+".teacher")
	}
	return userfile.InKey(j.Algo+".teacher", err)
}

// OpenTrainingDeals sets the job's Source, given its Config and Game.
func (j *Job) OpenTrainingDeals() (err error) {
	j.Source, j.members, err = openDeals(j.Deals.(string), func(spec string) (deals.Source, error) { return j.openSource(spec, "deals", j.Split, j.Seed) })
	if err == nil {
		err = j.checkParentsFile()
	}
	if err != nil && j.parentsDeals {
		return userfile.InKey("init", fmt.Errorf("training takes the deals of %s unless --deals gives others: %w", j.Init, err))
	} else if err != nil {
		return userfile.InKey("deals", err)
	}
	j.mix, _ = j.Source.(*dealmix.Mix)
	if j.Pool > 0 {
		if j.Source, err = deals.Pool(j.Source, j.Pool); err != nil {
			return userfile.InKey("pool", err)
		}
	}
	j.Dealt = seen.NewCounter(j.Source)
	return nil
}

// TestsPlanner reports whether the closing table has a planner, which only a value network can guide.
func (j *Job) TestsPlanner() bool {
	return j.Test.Planner != "" && (j.Algo == value.AlgoSearch || j.Algo == value.AlgoTD)
}

// PlannerSpec returns the closing table's planner, which can be no other than the shipped one.
func (j *Job) PlannerSpec() string { return userfile.Shipped + userfile.Bare(j.Test.Planner) }

// checkPlanner tries the closing table's planner with a shipped network, since the trained
// one is not there yet.
func (j *Job) checkPlanner() error {
	if !j.TestsPlanner() {
		return nil
	}
	if name, _, _ := strings.Cut(userfile.Bare(j.Test.Planner), ":"); !strings.EqualFold(strings.TrimSpace(name), "planner") {
		return fmt.Errorf(`must be "planner", with any options after a colon, not %q`, j.Test.Planner)
	}
	game, err := engine.Load(userfile.Shipped + engine.Games()[0])
	if err != nil {
		return err
	}
	f, err := agents.Open(game, j.PlannerSpec())
	if err == nil && f.Options["model"] != "" {
		return errors.New("plays with the trained network; list a planner with another model under test.agents")
	}
	return err
}

func (j *Job) openHeldOut(spec, key string, split deals.Split, episodes int) (deals.Source, error) {
	source, err := j.openSource(spec, key, split, 0)
	if err == nil {
		_, err = deals.Count(source, episodes, 0)
	}
	return source, err
}

// Record returns a model's record of the deals that training has reached. There is none if no deal
// has been counted, as when a checkpoint of the first release has just been read.
func (j *Job) Record() (string, error) {
	counts := []int{j.Dealt.Reach().Dealt}
	if counts[0] == 0 {
		return "", nil
	}
	if j.mix != nil {
		counts = j.mix.Counts(counts[0])
	}
	return j.recorder.Record(j.members, counts)
}

// InFolder returns copies of a run's jobs that keep their files in dir. Each of several games has
// a folder of its own there, itself a whole run's folder.
func InFolder(dir string, jobs []*Job) (placed []*Job) {
	for _, j := range jobs {
		j = new(*j)
		if j.Dir = dir; len(jobs) > 1 {
			j.Dir = filepath.Join(dir, trainrun.GameFolder(j.Game.Name()))
		}
		placed = append(placed, j)
	}
	return placed
}

// Path returns the path of a file in the job's folder.
func (j *Job) Path(name string) string { return filepath.Join(j.Dir, name) }

// Configs returns each job's config.
func Configs(jobs []*Job) (list []Config) {
	for _, j := range jobs {
		list = append(list, j.Config)
	}
	return list
}
