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
	"github.com/patience/patience/internal/files/userfile"
)

// A job is a config with all that it names opened, so that a fault in the last
// game's table is found before the first game is trained.
type job struct {
	config
	game      *engine.Game
	deals     deals.Source
	members   []deals.Source // of a mix, or the one source; before any pool
	baselines []agents.Factory
	// The sources of the deals that are held out, with defaults filled in.
	validationDeals string
	testDeals       []string
	// screened is set if the validation deals are the screened ones.
	screened bool
}

func openJob(c config) (*job, error) {
	j := &job{config: c}
	if !slices.Contains(agents.Algorithms(), c.Algo) {
		return nil, userfile.InKey("algo", fmt.Errorf("no agent plays the models of %s; register one with agents.RegisterModel", c.Algo))
	}
	var err error
	if j.game, err = engine.Load(c.Game); err != nil {
		return nil, userfile.InKey("game", err)
	}
	if j.deals, j.members, err = openDeals(j.game, c.Deals.(string), c.Split, c.Seed); err != nil {
		return nil, userfile.InKey("deals", err)
	}
	if c.Pool > 0 {
		if j.deals, err = deals.Pool(j.deals, c.Pool); err != nil {
			return nil, userfile.InKey("pool", err)
		}
	}

	heldOut := heldOutSources(j.members)
	j.validationDeals, j.testDeals = cmp.Or(c.Validation.Deals, heldOut[0]), c.Test.Deals
	if len(j.testDeals) == 0 {
		j.testDeals = heldOut
	}
	validation, err := j.openHeldOut(j.validationDeals, c.Validation.Episodes)
	if err != nil {
		return nil, userfile.InKey("validation.deals", err)
	}
	j.screened = c.Validation.Episodes > 0 && deals.OriginOf(validation).Kind == deals.KindScreened
	if c.Test.Episodes == 0 {
		return j, nil
	}
	for _, spec := range j.testDeals {
		if _, err := j.openHeldOut(spec, c.Test.Episodes); err != nil {
			return nil, userfile.InKey("test.deals", err)
		}
	}
	for _, spec := range c.Test.Agents {
		baseline, err := agents.Open(j.game, spec)
		if err != nil {
			return nil, userfile.InKey("test.agents", err)
		}
		j.baselines = append(j.baselines, baseline)
	}
	return j, userfile.InKey("test.planner", j.checkPlanner())
}

// testsPlanner reports whether the closing table has a planner, which only a value network can guide.
func (j *job) testsPlanner() bool {
	return j.Test.Planner != "" && (j.Algo == value.AlgoSearch || j.Algo == value.AlgoTD)
}

// checkPlanner tries the closing table's planner with a shipped network, since the trained
// one is not there yet.
func (j *job) checkPlanner() error {
	if !j.testsPlanner() {
		return nil
	}
	if name, _, _ := strings.Cut(j.Test.Planner, ":"); !strings.EqualFold(strings.TrimSpace(name), "planner") {
		return fmt.Errorf(`must be "planner", with any options after a colon, not %q`, j.Test.Planner)
	}
	game, err := engine.Load(engine.Games()[0])
	if err != nil {
		return err
	}
	f, err := agents.Open(game, j.Test.Planner)
	if err == nil && f.Options["model"] != "" {
		return errors.New("plays with the trained network; list a planner with another model under test.agents")
	}
	return err
}

func (j *job) openHeldOut(spec string, episodes int) (deals.Source, error) {
	source, err := deals.Open(j.game, spec, deals.Validation, 0)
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

// fingerprint returns the config's identity, and hashes of the rules and deals that
// it names, which may be files that have changed.
func (j *job) fingerprint() ([]string, error) {
	settings, err := j.identity()
	if err != nil {
		return nil, err
	}
	settings = append(settings, "rules of hash "+j.game.Hash())
	sources := []deals.Source{j.deals}
	if len(j.members) > 1 {
		sources = append(sources, j.members...)
	}
	for _, source := range sources {
		if source.Len() == 0 {
			continue
		}
		hash, err := hashDeals(source)
		if err != nil {
			return nil, err
		}
		settings = append(settings, hash)
	}
	return settings, nil
}
