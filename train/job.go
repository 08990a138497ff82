package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealmix"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/seen"
)

// A job is a config with all that it names opened, so that a fault in the last
// game's table is found before the first game is trained.
type job struct {
	config
	game      *engine.Game
	deals     deals.Source
	members   []deals.Source // of a mix, or the one source; before any pool
	mix       *dealmix.Mix   // nil if there is one source
	dealt     *seen.Counter  // deals, as the learner is given them
	recorder  seen.Recorder
	baselines []agents.Factory
	teacher   agents.Factory // the zero value if there is none
	// usesTests is set if test deals go into the model, as the config allows.
	usesTests bool
	// The deals that are held out.
	validationDeals deals.Source
	testDeals       []deals.Source
	// screened is set if the validation deals are the screened ones.
	screened bool
}

func openJob(c config) (*job, error) {
	j := &job{config: c}
	if !slices.Contains(agents.Algorithms(), c.Algo) {
		return nil, userfile.InKey("algo", fmt.Errorf("no agent plays the models of %s; register one with agents.RegisterModel", c.Algo))
	}
	var err error
	if j.game, err = c.loadGame(); err != nil {
		return nil, err
	}
	if err := cmp.Or(j.openTrainingDeals(), j.openTeacher()); err != nil {
		return nil, err
	}
	if c.parent != nil { // only a learner can tell whether it fits
		if _, err := j.newLearner(); err != nil {
			return nil, err
		}
	}
	if err := j.openTests(); err != nil {
		return nil, err
	}
	return j, j.guardTests()
}

// openTests opens the validation deals, and all that the closing table needs.
func (j *job) openTests() (err error) {
	heldOut := heldOutSources(j.members)
	if j.validationDeals, err = j.openHeldOut(cmp.Or(j.Validation.Deals, heldOut[0]), "validation.deals", deals.Validation, j.Validation.Episodes); err != nil {
		return userfile.InKey("validation.deals", err)
	}
	j.screened = j.Validation.Episodes > 0 && deals.OriginOf(j.validationDeals).Kind == deals.KindScreened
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
		j.testDeals = append(j.testDeals, source)
	}
	for _, spec := range j.Test.Agents {
		baseline, err := j.openAgent(spec, "test.agents")
		if err != nil {
			return userfile.InKey("test.agents", err)
		}
		if slices.ContainsFunc(j.baselines, func(f agents.Factory) bool { return f.Name == baseline.Name }) {
			return userfile.InKey("test.agents", fmt.Errorf("%q is listed twice", baseline.Name))
		}
		j.baselines = append(j.baselines, baseline)
	}
	return userfile.InKey("test.planner", j.checkPlanner())
}

// openSource and openAgent open a spec that is the value of a key, or a part of it.
func (j *job) openSource(spec, key string, split deals.Split, seed uint64) (deals.Source, error) {
	return userfile.OpenNamed(spec, j.written(key), func(spec string) (deals.Source, error) { return deals.Open(j.game, spec, split, seed) })
}

func (j *job) openAgent(spec, key string) (agents.Factory, error) {
	return userfile.OpenNamed(spec, j.written(key), func(spec string) (agents.Factory, error) { return agents.Open(j.game, spec) })
}

// A pupil is an algorithm's settings, whose key teacher may name an agent to learn from.
type pupil interface{ TeacherSpec() string }

func (j *job) openTeacher() (err error) {
	if p, ok := j.tables[j.Algo].(pupil); ok && p.TeacherSpec() != "" {
		j.teacher, err = j.openAgent(p.TeacherSpec(), j.Algo+".teacher")
	}
	return userfile.InKey(j.Algo+".teacher", err)
}

func (j *job) openTrainingDeals() (err error) {
	j.deals, j.members, err = openDeals(j.Deals.(string), func(spec string) (deals.Source, error) { return j.openSource(spec, "deals", j.Split, j.Seed) })
	if err == nil {
		err = j.checkParentsFile()
	}
	if err != nil && j.parentsDeals {
		return userfile.InKey("init", fmt.Errorf("training takes the deals of %s unless --deals gives others: %w", j.Init, err))
	} else if err != nil {
		return userfile.InKey("deals", err)
	}
	j.mix, _ = j.deals.(*dealmix.Mix)
	if j.Pool > 0 {
		if j.deals, err = deals.Pool(j.deals, j.Pool); err != nil {
			return userfile.InKey("pool", err)
		}
	}
	j.dealt = seen.NewCounter(j.deals)
	return nil
}

// testsPlanner reports whether the closing table has a planner, which only a value network can guide.
func (j *job) testsPlanner() bool {
	return j.Test.Planner != "" && (j.Algo == value.AlgoSearch || j.Algo == value.AlgoTD)
}

// plannerSpec returns the closing table's planner, which can be no other than the shipped one.
func (j *job) plannerSpec() string { return userfile.Shipped + userfile.Bare(j.Test.Planner) }

// checkPlanner tries the closing table's planner with a shipped network, since the trained
// one is not there yet.
func (j *job) checkPlanner() error {
	if !j.testsPlanner() {
		return nil
	}
	if name, _, _ := strings.Cut(userfile.Bare(j.Test.Planner), ":"); !strings.EqualFold(strings.TrimSpace(name), "planner") {
		return fmt.Errorf(`must be "planner", with any options after a colon, not %q`, j.Test.Planner)
	}
	game, err := engine.Load(userfile.Shipped + engine.Games()[0])
	if err != nil {
		return err
	}
	f, err := agents.Open(game, j.plannerSpec())
	if err == nil && f.Options["model"] != "" {
		return errors.New("plays with the trained network; list a planner with another model under test.agents")
	}
	return err
}

func (j *job) openHeldOut(spec, key string, split deals.Split, episodes int) (deals.Source, error) {
	source, err := j.openSource(spec, key, split, 0)
	if err == nil {
		_, err = deals.Count(source, episodes, 0)
	}
	return source, err
}

// passShare returns the share of shuffles that pass if the validation deals are screened, and else 0.
func (j *job) passShare() float64 {
	if !j.screened {
		return 0
	}
	passed, shuffles := deals.ScreenSample(j.game)
	return float64(passed) / float64(shuffles)
}

// seen returns a model's record of the deals that training has reached. There is none if no deal
// has been counted, as when a checkpoint of the first release has just been read.
func (j *job) seen() (string, error) {
	counts := []int{j.dealt.Reach().Dealt}
	if counts[0] == 0 {
		return "", nil
	}
	if j.mix != nil {
		counts = j.mix.Counts(counts[0])
	}
	return j.recorder.Record(j.members, counts)
}
