package agents_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
)

func TestRegisterRefusesWhatCouldNotWork(t *testing.T) {
	open := func(*engine.Game, *agents.Options) (agents.Factory, error) { return agents.Factory{}, nil }
	for want, err := range map[string]error{
		`agent "greedy": the name is taken`: agents.Register("greedy", 1, open),
		`agent "solver": the name is taken`: agents.Register("solver", 1, open),
		`agent "Mine": a name is`:           agents.Register("Mine", 1, open),
		`agent "a:b": a name is`:            agents.Register("a:b", 1, open),
		`agent "mine" needs a version`:      agents.Register("mine", 0, open),
		`algorithm "mine" needs a version`:  agents.RegisterModel("mine", 1, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

// The name of each run of the test differs, since a name can be registered only once.
var registered int

func TestARegisteredAgentIsDescribedByWhatItRead(t *testing.T) {
	registered++
	name := fmt.Sprint("reader", registered)
	must(0, agents.Register(name, 3, func(game *engine.Game, opts *agents.Options) (agents.Factory, error) {
		opts.Float("heat", 0.5, 0, 1)
		opts.Bool("deep", false)
		_, err := opts.Model(game, nil)
		return agents.Factory{New: func() agents.Agent { return nth(0) }, Options: map[string]string{"table": "v2"}}, err
	}))
	const path = "models/ppo/thieves-of-egypt.safetensors"
	game := must(engine.Load("thieves-of-egypt"))
	f := must(agents.Open(game, name+":deep=T,model="+path))
	want := map[string]string{"heat": "0.5", "deep": "true", "model": path, "seed": "0", "table": "v2"}
	if f.Version != 3 || !maps.Equal(f.Options, want) || f.Model == nil || f.Model.Algo != "ppo" {
		t.Errorf("the factory is %+v", f)
	}
	if f := must(agents.Open(game, name)); f.Model != nil {
		t.Errorf("with no model, it has %+v", f.Model)
	}
	for options, want := range map[string]string{
		"heat=NaN": "heat must be a number", "deep=maybe": "deep must be true or false", "heet=1": `did you mean "heat"`,
		"model=models/ppo/thirty-nine-steps.safetensors": `thirty-nine-steps.safetensors: the model was trained for game "thirty-nine-steps"`,
	} {
		if _, err := agents.Open(game, name+":"+options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %s", options, err, want)
		}
	}
}

func TestAnOpenerMustSayHowAgentsAreMade(t *testing.T) {
	registered++
	name := fmt.Sprint("empty", registered)
	must(0, agents.Register(name, 1, func(*engine.Game, *agents.Options) (agents.Factory, error) { return agents.Factory{}, nil }))
	if _, err := agents.Open(must(engine.Load("thieves-of-egypt")), name); err == nil || !strings.Contains(err.Error(), "no New function") {
		t.Errorf("error %v", err)
	}
}
