package agents

import (
	"os"
	"testing"

	"github.com/patience/patience/engine"
)

func TestEveryWayToAnAgentGivesItsVersion(t *testing.T) {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		t.Fatal(err)
	}
	versions := map[string]int{"random": 1, "greedy": 1, "rollout": 1, "heuristic": 4, "ppo": 1, "value": 3, "planner": 11}
	for name := range versions {
		if f, err := Open(game, name+":seed=1"); err != nil || f.Version != versions[name] {
			t.Errorf("%s has version %d, error %v", name, f.Version, err)
		}
	}
	for _, name := range []string{"value", "ppo"} {
		path := "models/" + name + "/thieves-of-egypt.safetensors"
		if f, err := Open(game, path); err != nil || f.Version != versions[name] {
			t.Errorf("%s has version %d, error %v", path, f.Version, err)
		}
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if f, err := FromModel(game, file); err != nil || f.Version != versions[name] {
			t.Errorf("FromModel gives %s version %d, error %v", name, f.Version, err)
		}
	}
}
